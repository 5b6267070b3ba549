import { useMutation, useQueryClient } from "@tanstack/react-query";
import {
  ArrowDownToLine,
  ArrowUpToLine,
  BookOpen,
  Eye,
  EyeOff,
  GripVertical,
  Pencil,
  Trash2,
} from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import {
  Badge,
  formatSize,
  formatWhen,
  IconButton,
  MenuItem,
  MenuSeparator,
  toast,
} from "../../design";
import { learningApi } from "../client";
import type { LessonListing } from "../contract";
import { Lines } from "../parts/Lines";
import { Cell, RowButton, RowMenu } from "../parts/Table";
import { Thumbnail } from "../parts/Thumbnail";
import { coverOf } from "./cover";
import { LEVELS, STATUSES } from "./names";

type LessonRowProps = ComponentProps<"tr"> & {
  lesson: LessonListing;
  /** Counted from 0, as `last` is. */
  place: number;
  last: number;
  onMove: (to: number) => void;
  onEdit: () => void;
  onDelete: () => void;
};

export function LessonRow({
  lesson,
  place,
  last,
  onMove,
  onEdit,
  onDelete,
  ...row
}: LessonRowProps): ReactNode {
  const { id, title, summary, level, tags, status, archive, updatedAt, updatedBy } = lesson;
  const queries = useQueryClient();
  const release = useMutation({
    mutationFn: (publish: boolean) => learningApi.release(id, publish),
    onSuccess: (_, publish) => toast.success(`已${publish ? "发布" : "撤下"}“${title}”`),
    onError(error) {
      toast.error(error);
      // Someone else may have changed it.
      void queries.invalidateQueries({ queryKey: ["lessons"] });
    },
  });

  const handle = useRef<HTMLButtonElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the page follows a row that the keyboard moves.
  useEffect(() => {
    if (document.activeElement === handle.current)
      handle.current?.scrollIntoView({ block: "nearest" });
  }, [place]);

  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    onMove(to);
  }

  return (
    <tr {...row}>
      <Cell className="pr-0">
        <IconButton
          ref={handle}
          size="sm"
          icon={GripVertical}
          label={`调整${title}的顺序：拖动，或按上下方向键`}
          className="-ml-1 cursor-grab scroll-my-16 align-middle"
          onKeyDown={onKeyDown}
        />
      </Cell>
      <Cell>
        <div className="flex items-center gap-3 py-0.5">
          <Thumbnail
            picture={coverOf(lesson)}
            icon={BookOpen}
            className="pointer-events-none h-10 w-16 rounded-md"
          />
          <Lines note={summary}>
            <RowButton onClick={onEdit}>{title}</RowButton>
          </Lines>
        </div>
      </Cell>
      <Cell soft>
        <Lines note={tags.join(" · ")}>{LEVELS[level]}</Lines>
      </Cell>
      <Cell soft>
        <Lines note={`${archive.files} 个文件`}>{formatSize(archive.bytes)}</Lines>
      </Cell>
      <Cell soft>
        <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
      </Cell>
      <Cell soft>
        <Lines note={updatedBy}>{formatWhen(updatedAt * 1000)}</Lines>
      </Cell>
      <RowMenu name={title}>
        <MenuItem icon={Pencil} onClick={onEdit}>
          编辑
        </MenuItem>
        {status === "published" ? (
          <MenuItem icon={EyeOff} onClick={() => release.mutate(false)}>
            撤下
          </MenuItem>
        ) : (
          <MenuItem icon={Eye} onClick={() => release.mutate(true)}>
            发布
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem icon={ArrowUpToLine} disabled={place === 0} onClick={() => onMove(0)}>
          移到最前
        </MenuItem>
        <MenuItem icon={ArrowDownToLine} disabled={place === last} onClick={() => onMove(last)}>
          移到最后
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onClick={onDelete}>
          删除
        </MenuItem>
      </RowMenu>
    </tr>
  );
}
