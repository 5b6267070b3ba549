import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { Button, Combobox, LoadFailed, Notice, Page, useSettled } from "../../design";
import { api } from "../client";
import type { Roster, RowOutcome } from "../contract";
import { useScope } from "../parts/scope";
import { Table } from "../parts/Table";
import { handOut } from "../passwords/handout";
import { useSchool } from "../shell/school";
import { columns, LineRow } from "./LineRow";
import { filled, type Line, lacksClass, linesOf, listed, outcomesOf } from "./lines";

const AT_FIRST = 200;

type PreviewProps = { fileName: string; roster: Roster; onDiscard: () => void };

export function Preview({ fileName, roster, onDiscard }: PreviewProps): ReactNode {
  const { me, classes } = useSchool();
  const { choose } = useScope();
  const queries = useQueryClient();
  const [lines, setLines] = useState(() => linesOf(roster.rows));
  const [previewed] = useState(() => outcomesOf(lines, roster.rows));
  const [department, setDepartment] = useState("");
  const [most, setMost] = useState(AT_FIRST);

  const rows = useMemo(() => filled(lines, department), [lines, department]);
  const settled = useSettled(rows);
  const check = useQuery({
    queryKey: ["roster", settled],
    queryFn: async () =>
      outcomesOf(settled, (await api.checkRoster(settled.map(({ row }) => row))).rows),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const outcomes = check.data ?? previewed;
  const isChecking = rows !== settled || check.isPending || check.isPlaceholderData;
  const having = (state: RowOutcome["state"]) =>
    rows.filter(({ id }) => outcomes.get(id)?.state === state);
  const [ready, invalid, existing] = [
    having("ready"),
    having("invalid").length,
    having("exists").length,
  ];
  const classless = lines.filter(lacksClass).length;
  const shown = listed(lines, outcomes, most);

  const replace = useCallback((next: Line) => {
    setLines((before) => before.map((line) => (line.id === next.id ? next : line)));
  }, []);

  async function importReady(): Promise<void> {
    const created = new Set<number>();
    await handOut(me.id, "导入名单", ready, async (batch) => {
      const reply = await api.importRoster(batch.map(({ row }) => row));
      return [...outcomesOf(batch, reply.rows)].flatMap(([id, outcome]) => {
        if (outcome.state !== "created") return [];
        created.add(id);
        return [outcome.account];
      });
    });
    // What was not imported stays, to be corrected and imported in its turn.
    if (created.size + existing === rows.length) choose({ departmentId: undefined }, "/people");
    else setLines((before) => before.filter(({ id }) => !created.has(id)));
    await queries.invalidateQueries();
  }

  const summary = [
    `${ready.length} 人可以导入`,
    invalid > 0 && `${invalid} 行需要修改`,
    existing > 0 && `${existing} 人已有账号`,
  ];
  return (
    <Page
      wide
      title="导入名单"
      description={
        <span role="status">{`${fileName}：${summary.filter(Boolean).join("，")}。`}</span>
      }
      action={
        <div className="flex gap-2">
          <Button onClick={onDiscard}>换一个文件</Button>
          <Button
            variant="primary"
            loading={isChecking}
            disabled={ready.length === 0 || check.isError}
            onClick={importReady}
          >
            导入 {ready.length} 人
          </Button>
        </div>
      }
    >
      <div className="flex flex-col gap-3">
        {check.error && <LoadFailed error={check.error} onRetry={check.refetch} />}
        {(invalid > 0 || lines.some((line) => line.leading)) && (
          <Notice tone={invalid > 0 ? "warning" : "success"}>
            {invalid > 0
              ? "黄色的行有问题，直接在表格里修改就会重新检查。不修改的话，导入时会跳过它们。"
              : "有问题的行都处理好了。"}
          </Notice>
        )}
        {classless > 0 && (
          <div className="flex items-center gap-3 text-sm">
            有 {classless} 人没有写班级，把他们放进
            <Combobox
              aria-label="没有写班级的人放进"
              placeholder="选择或输入班级"
              className="w-48"
              options={classes.map(({ name }) => name)}
              value={department}
              onValueChange={setDepartment}
            />
          </div>
        )}
        <Table label="名单预览" columns={columns}>
          {shown.map((line) => (
            <LineRow
              key={line.id}
              line={line}
              outcome={outcomes.get(line.id)}
              department={department.trim()}
              onReplace={replace}
            />
          ))}
        </Table>
        {shown.length < lines.length && (
          <Button variant="ghost" className="self-center" onClick={() => setMost(most + AT_FIRST)}>
            显示更多
          </Button>
        )}
        {roster.notes.length > 0 && (
          <p className="text-ink-muted text-sm">{roster.notes.join("")}</p>
        )}
      </div>
    </Page>
  );
}
