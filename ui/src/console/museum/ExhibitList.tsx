import { Eye, EyeOff, PenLine, Trash2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, IconButton } from "../../design";
import { type ExhibitQuery, museumApi } from "../client";
import type { ExhibitRecord } from "../contract";
import { Paged } from "../parts/Paged";
import { actionsColumn, Table } from "../parts/Table";
import { type Question, useConfirm } from "../parts/useConfirm";
import { ExhibitRow } from "./ExhibitRow";
import { RightsDialog } from "./RightsDialog";
import { type Batch, useBatch } from "./useBatch";

function deleting(what: string, onConfirm: () => unknown): Question {
  return {
    title: `删除${what}？`,
    description: "提示词和它的示例图片会一起删除，无法恢复。只是不想让学生看到的话，请改用“撤下”。",
    confirmLabel: "删除",
    danger: true,
    onConfirm,
  };
}

type SelectionProps = {
  records: ExhibitRecord[];
  start: (batch: Batch) => void;
  onFill: () => void;
  onDelete: () => void;
  onClear: () => void;
};

function Selection({ records, start, onFill, onDelete, onClear }: SelectionProps): ReactNode {
  const review = (publish: boolean) => {
    const verb = publish ? "发布" : "撤下";
    const affected = records.filter(({ status }) => (status === "published") !== publish);
    const act = (record: ExhibitRecord) => museumApi.review(record, publish);
    return (
      affected.length > 0 && (
        <Button
          size="sm"
          variant={publish ? "primary" : "secondary"}
          icon={publish ? Eye : EyeOff}
          onClick={() => start({ verb, records: affected, act })}
        >
          {verb}
        </Button>
      )
    );
  };
  return (
    <section
      aria-label="选中的提示词"
      className="sticky bottom-5 z-1 flex animate-appear items-center gap-2 self-center rounded-xl border bg-canvas py-2 pr-2 pl-4 shadow-popup"
    >
      <span className="mr-2 font-medium text-sm tabular-nums">已选 {records.length} 条</span>
      {records.some(({ missing }) => missing.length > 0) && (
        <Button size="sm" icon={PenLine} onClick={onFill}>
          补全授权信息
        </Button>
      )}
      {review(true)}
      {review(false)}
      <Button size="sm" icon={Trash2} onClick={onDelete}>
        删除
      </Button>
      <IconButton size="sm" icon={X} label="取消选择" onClick={onClear} />
    </section>
  );
}

type ExhibitListProps = {
  query: ExhibitQuery;
  empty: ReactNode;
  onEdit: (record: ExhibitRecord) => void;
};

export function ExhibitList({ query, empty, onEdit }: ExhibitListProps): ReactNode {
  const [ids, setIds] = useState<string[]>([]);
  const [filling, setFilling] = useState<ExhibitRecord[] | null>(null);
  const select = (id: string, selected: boolean) =>
    setIds((before) => (selected ? [...before, id] : before.filter((other) => other !== id)));
  // What failed stays selected, for the next attempt.
  const [progress, start] = useBatch((id) => select(id, false));
  const [confirmation, ask] = useConfirm();
  const remove = ({ id }: ExhibitRecord) => museumApi.remove(id);

  function list(records: ExhibitRecord[]): ReactNode {
    // Only what is in sight is acted on, whatever was selected under another filter.
    const chosen = records.filter(({ id }) => ids.includes(id));
    const all = (
      <Checkbox
        checked={chosen.length === records.length}
        onCheckedChange={(checked) => setIds(checked ? records.map(({ id }) => id) : [])}
      >
        <span className="sr-only">全选</span>
      </Checkbox>
    );
    return (
      <>
        <Table
          label="提示词"
          columns={[
            ["选择", "w-9 pr-0", all],
            ["提示词"],
            ["分类", "w-48"],
            ["状态", "w-56"],
            ["更新", "w-32"],
            actionsColumn,
          ]}
        >
          {records.map((record) => (
            <ExhibitRow
              key={record.id}
              record={record}
              selected={chosen.includes(record)}
              onSelect={(selected) => select(record.id, selected)}
              onEdit={() => onEdit(record)}
              onDelete={() => ask(deleting(`“${record.title}”`, () => remove(record)))}
            />
          ))}
        </Table>
        {chosen.length > 0 && (
          <Selection
            records={chosen}
            start={start}
            onFill={() => setFilling(chosen)}
            onDelete={() =>
              ask(
                deleting(`这 ${chosen.length} 条提示词`, () =>
                  start({ verb: "删除", records: chosen, act: remove }),
                ),
              )
            }
            onClear={() => setIds([])}
          />
        )}
      </>
    );
  }

  return (
    <>
      <Paged
        queryKey={["exhibits", query]}
        load={(cursor) => museumApi.exhibits(query, cursor)}
        empty={empty}
      >
        {list}
      </Paged>
      {filling && (
        <RightsDialog records={filling} onSubmit={start} onClose={() => setFilling(null)} />
      )}
      {confirmation}
      {progress}
    </>
  );
}
