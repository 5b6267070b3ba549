import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, Loaded, Notice, Page, Section } from "../../design";
import { UsageChart } from "../../services";
import { api, worksApi } from "../client";
import { useScope } from "../parts/scope";
import { useSchool } from "../shell/school";
import { FirstSteps } from "./FirstSteps";
import { HOW_TO_LOG_IN, ServerAddress } from "./ServerAddress";

const DAYS = 30;

async function readOverview() {
  const [me, students, usage, waiting] = await Promise.all([
    api.me(),
    api.people({ role: "student" }),
    api.usage({}, DAYS),
    worksApi.list({}, true),
  ]);
  const chat = me.offer.abilities.find(({ ability }) => ability === "chat");
  // An administrator's own trial does not show that a class has started.
  const hasStarted = usage.people.some(({ userId }) => userId !== me.id);
  return { chat, hasStudents: students.items.length > 0, hasStarted, usage, waiting };
}

function Overview({
  chat,
  hasStudents,
  hasStarted,
  usage,
  waiting,
}: Awaited<ReturnType<typeof readOverview>>): ReactNode {
  const { isAdmin, classes } = useSchool();
  const { choose } = useScope();
  const [, navigate] = useLocation();
  const isStarting = isAdmin && !hasStarted;
  const hasModel = chat !== undefined && chat.state !== "missing";
  return (
    <>
      {chat?.advice && (hasModel || !isStarting) && (
        <Notice
          tone="warning"
          action={
            isAdmin && (
              <Button size="sm" onClick={() => navigate("/services")}>
                去处理
              </Button>
            )
          }
        >
          {chat.advice}
        </Notice>
      )}
      {!isAdmin && classes.length === 0 && (
        <Notice>你还没有任教班级。请管理员在“成员”页为你选择，之后就能看到这些班的学生。</Notice>
      )}
      {waiting.items.length > 0 && (
        <Notice
          action={
            <Button size="sm" onClick={() => choose({ departmentId: undefined }, "/works")}>
              去审核
            </Button>
          }
        >
          有{waiting.next && "超过"} {waiting.items.length} 件作品在等待审核。
        </Notice>
      )}
      {isStarting && <FirstSteps hasModel={hasModel} hasStudents={hasStudents} />}
      {(!isStarting || usage.days.length > 0) && (
        <Section
          title={`最近 ${DAYS} 天的用量`}
          action={
            <Button
              size="sm"
              variant="ghost"
              onClick={() => choose({ departmentId: undefined }, "/usage")}
            >
              查看详情
            </Button>
          }
        >
          <UsageChart usage={usage} />
        </Section>
      )}
      {!isStarting && (
        <Section title="学生怎样登录" description={HOW_TO_LOG_IN}>
          <ServerAddress />
        </Section>
      )}
    </>
  );
}

export function OverviewPage(): ReactNode {
  const { isAdmin, tenant, classes } = useSchool();
  // Not kept, or coming back from a step would first show it undone.
  const query = useQuery({ queryKey: ["overview"], queryFn: readOverview, gcTime: 0 });
  const size =
    tenant.people === 1
      ? "跟着下面四步，就能让全班用上 Makelore。"
      : `${tenant.name}有 ${classes.length} 个班级，${tenant.people} 名成员。`;
  const taught = classes.map(({ name }) => name).join("、");
  return (
    <Page wide title="概览" description={isAdmin ? size : taught && `你任教${taught}。`}>
      <Loaded query={query}>{(overview) => <Overview {...overview} />}</Loaded>
    </Page>
  );
}
