import { clsx } from "clsx";
import { Pencil, Undo2, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Badge, IconButton, TextInput } from "../../design";
import type { RowOutcome } from "../contract";
import { Cell, type Column } from "../parts/Table";
import type { Line } from "./lines";

const cells = [
  ["name", "姓名", ""],
  ["username", "用户名", "w-44"],
  ["department", "班级", ""],
  ["phone", "手机号", "w-36"],
  ["role", "身份", "w-24"],
] as const;

export const columns: Column[] = [
  ["位置", "w-28"],
  ...cells.map(([, heading, width]): Column => [heading, width]),
  ["状态", "w-24"],
  ["操作", "w-20 *:sr-only"],
];

const badges: Record<RowOutcome["state"], ReactNode> = {
  ready: <Badge tone="success">可以导入</Badge>,
  invalid: <Badge tone="warning">需要修改</Badge>,
  exists: <Badge>已有账号</Badge>,
  created: <Badge tone="brand">已导入</Badge>,
};

type LineRowProps = {
  line: Line;
  outcome: RowOutcome | undefined;
  /** The class of a row that has none. */
  department: string;
  onReplace: (line: Line) => void;
};

export const LineRow = memo(function LineRow({
  line,
  outcome,
  department,
  onReplace,
}: LineRowProps): ReactNode {
  const { row, skipped } = line;
  const problem = !skipped && outcome?.state === "invalid" ? outcome.message : null;
  const editing = !skipped && (line.editing || problem !== null);
  const unlessWritten: Partial<Line["row"]> = { department, role: "学生" };
  return (
    <>
      <tr className={clsx(problem && "bg-warning-soft/50")}>
        <Cell soft>{row.place}</Cell>
        {cells.map(([key, heading]) =>
          editing ? (
            <td key={key} className="pr-1">
              <TextInput
                size="sm"
                aria-label={`${row.place}的${heading}`}
                placeholder={unlessWritten[key]}
                value={row[key]}
                onValueChange={(value) =>
                  onReplace({ ...line, editing, row: { ...row, [key]: value } })
                }
              />
            </td>
          ) : (
            <Cell
              key={key}
              soft={key !== "name"}
              className={clsx(skipped && "text-ink-muted! line-through")}
            >
              {row[key] || unlessWritten[key] || "—"}
            </Cell>
          ),
        )}
        <Cell>{skipped ? <Badge>不导入</Badge> : outcome && badges[outcome.state]}</Cell>
        <td>
          <div className="flex justify-end pr-3">
            {!editing && !skipped && (
              <IconButton
                size="sm"
                icon={Pencil}
                label={`修改${row.place}`}
                onClick={() => onReplace({ ...line, editing: true })}
              />
            )}
            <IconButton
              size="sm"
              icon={skipped ? Undo2 : X}
              label={`${skipped ? "仍然导入" : "不导入"}${row.place}`}
              onClick={() => onReplace({ ...line, skipped: !skipped })}
            />
          </div>
        </td>
      </tr>
      {problem && (
        <tr className="border-t-0! bg-warning-soft/50">
          <td />
          <td colSpan={columns.length - 1} className="wrap-anywhere pr-4 pb-2 text-sm text-warning">
            {problem}
          </td>
        </tr>
      )}
    </>
  );
});
