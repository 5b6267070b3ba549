import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Loaded, Page, Section, Segmented } from "../../design";
import { formatPoints, UsageChart } from "../../services";
import { api } from "../client";
import type { PersonUsage } from "../contract";
import { Bar } from "../parts/points";
import { RecordItems, ScopeFilter, useScope } from "../parts/scope";
import { actionsColumn, Cell, RowButton, RowMenu, Table } from "../parts/Table";

const spans = ["7", "30", "90"].map((value) => ({ value, label: `${value} 天` }));

function ByPerson({ people }: { people: PersonUsage[] }): ReactNode {
  const { choose } = useScope();
  const most = Math.max(...people.map(({ points }) => points)) || 1;
  return (
    <Section title="按成员" description={people.length >= 100 && "只列出用得最多的 100 人。"}>
      <Table
        label="每个人的用量"
        columns={[["姓名", "w-56"], ["设计点"], ["次数", "w-24 text-right"], actionsColumn]}
      >
        {people.map(({ userId: id, name, points, calls }) => (
          <tr key={id} className="hover:bg-surface">
            <Cell>
              <RowButton onClick={() => choose({ person: { id, name } })}>{name}</RowButton>
            </Cell>
            <Cell soft>
              <span className="flex items-center gap-3">
                <span className="w-16">{formatPoints(points)}</span>
                <Bar share={points / most} className="flex-1" />
              </span>
            </Cell>
            <Cell soft className="text-right">
              {calls}
            </Cell>
            <RowMenu name={name}>
              <RecordItems of={{ person: { id, name } }} />
            </RowMenu>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

export function UsagePage(): ReactNode {
  const { scope, person } = useScope();
  const [days, setDays] = useState("30");
  const query = useQuery({
    queryKey: ["usage", scope, days],
    queryFn: () => api.usage(scope, Number(days)),
  });
  return (
    <Page
      wide
      title="用量"
      description="对话、生成和语音都按设计点计算。"
      action={
        <div className="flex items-center gap-2">
          <Segmented label="时间范围" options={spans} value={days} onValueChange={setDays} />
          <ScopeFilter />
        </div>
      }
    >
      <Loaded query={query}>
        {(usage) => (
          <>
            <UsageChart usage={usage} />
            {!person && usage.people.length > 0 && <ByPerson people={usage.people} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
