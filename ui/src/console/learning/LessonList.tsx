import { useMutation, useMutationState, useQueryClient } from "@tanstack/react-query";
import { clsx } from "clsx";
import { type ComponentProps, type ReactNode, useState } from "react";
import { toast } from "../../design";
import { learningApi } from "../client";
import type { LessonListing } from "../contract";
import { actionsColumn, Table } from "../parts/Table";
import { useConfirm } from "../parts/useConfirm";
import { LessonRow } from "./LessonRow";
import { type Move, moved, moveTo } from "./order";

const MOVING = ["move lesson"];

/** Moves show at once, and reach the server in the order in which they were made. */
function useOrder(stored: LessonListing[]): [LessonListing[], (move: Move) => void] {
  const queries = useQueryClient();
  const { mutate } = useMutation({
    mutationKey: MOVING,
    scope: { id: "lesson order" },
    mutationFn: ({ id, before }: Move) => learningApi.move(id, before),
    onSuccess: (lessons) => queries.setQueryData(["lessons"], lessons),
    onError(error) {
      toast.error(error);
      void queries.invalidateQueries({ queryKey: ["lessons"] });
    },
  });
  const pending = useMutationState({
    filters: { mutationKey: MOVING, status: "pending" },
    select: ({ state }) => state.variables as Move,
  });
  return [pending.reduce(moved, stored), mutate];
}

type LessonListProps = { stored: LessonListing[]; onEdit: (id: string) => void };

export function LessonList({ stored, onEdit }: LessonListProps): ReactNode {
  const [lessons, send] = useOrder(stored);
  const [drag, setDrag] = useState<{ lesson: LessonListing; from: number; to: number }>();
  const [news, setNews] = useState("");
  const [confirmation, ask] = useConfirm();

  function move({ id, title }: LessonListing, to: number): void {
    const change = moveTo(lessons, id, to);
    if (!change) return;
    send(change);
    setNews(`“${title}”移到了第 ${to + 1} 位`);
  }

  function dragging(lesson: LessonListing, place: number): ComponentProps<"tr"> {
    const target = drag?.to === place && drag.from !== place;
    return {
      draggable: true,
      className: clsx(
        "hover:bg-surface",
        drag?.from === place && "opacity-45",
        target &&
          (place < drag.from
            ? "*:shadow-[inset_0_2px_var(--color-brand)]"
            : "*:shadow-[inset_0_-2px_var(--color-brand)]"),
      ),
      onDragStart({ dataTransfer }) {
        dataTransfer.effectAllowed = "move";
        // Safari starts no drag without data.
        dataTransfer.setData("application/x-lesson", lesson.id);
        setDrag({ lesson, from: place, to: place });
      },
      onDragOver(event) {
        if (!drag) return;
        event.preventDefault();
        if (drag.to !== place) setDrag({ ...drag, to: place });
      },
      onDrop: () => drag && move(drag.lesson, place),
      onDragEnd: () => setDrag(undefined),
    };
  }

  function remove({ id, title }: LessonListing): void {
    ask({
      title: `删除“${title}”？`,
      description:
        "它的 ZIP、封面和项目说明会一起删除，无法恢复；学生已经下载的不受影响。只是不想让学生看到的话，请改用“撤下”。",
      confirmLabel: "删除",
      danger: true,
      onConfirm: () => learningApi.remove(id),
    });
  }

  return (
    <div>
      <Table
        label="学习项目"
        columns={[
          ["顺序", "w-10 *:sr-only"],
          ["项目"],
          ["难度和标签", "w-40"],
          ["大小", "w-28"],
          ["状态", "w-20"],
          ["更新", "w-32"],
          actionsColumn,
        ]}
      >
        {lessons.map((lesson, place) => (
          <LessonRow
            key={lesson.id}
            {...dragging(lesson, place)}
            lesson={lesson}
            place={place}
            last={lessons.length - 1}
            onMove={(to) => move(lesson, to)}
            onEdit={() => onEdit(lesson.id)}
            onDelete={() => remove(lesson)}
          />
        ))}
      </Table>
      <p role="status" className="sr-only">
        {news}
      </p>
      {confirmation}
    </div>
  );
}
