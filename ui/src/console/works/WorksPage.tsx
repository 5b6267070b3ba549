import { ClipboardCheck } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, EmptyState, Page, Segmented } from "../../design";
import { worksApi } from "../client";
import type { Work } from "../contract";
import { Paged } from "../parts/Paged";
import { ScopeFilter, ShowAll, useScope } from "../parts/scope";
import { Table } from "../parts/Table";
import { ReviewDialog } from "./ReviewDialog";
import { WorkRow } from "./WorkRow";

const TABS = [
  { value: "pending", label: "待审核" },
  { value: "all", label: "全部作品" },
] as const;

export function WorksPage(): ReactNode {
  const { scope } = useScope();
  const [tab, setTab] = useState<"pending" | "all">("pending");
  const [opened, setOpened] = useState<Work | null>(null);
  const list = useRef<HTMLDivElement>(null);
  const onlyPending = tab === "pending";
  return (
    <Page
      wide
      title="作品审核"
      description="学生提交的小游戏和小程序。通过后立即发布，拿到链接的人不用登录就能打开。"
      action={<ScopeFilter />}
    >
      <div ref={list} tabIndex={-1} className="flex flex-col gap-3 outline-none">
        <Segmented
          label="按状态筛选"
          className="self-start"
          options={TABS}
          value={tab}
          onValueChange={setTab}
        />
        <Paged
          queryKey={["works", scope, tab]}
          load={(cursor) => worksApi.list(scope, onlyPending, cursor)}
          empty={
            <EmptyState
              icon={ClipboardCheck}
              title={onlyPending ? "没有等待审核的作品" : "还没有作品"}
              description="学生在项目设置里点“一键提交审核”，作品就会出现在这里。"
              action={
                onlyPending ? (
                  <Button onClick={() => setTab("all")}>查看全部作品</Button>
                ) : (
                  <ShowAll />
                )
              }
            />
          }
        >
          {(works) => (
            <Table
              label="作品"
              columns={[
                ["作品"],
                ["作者", "w-44"],
                ["最新版本", "w-36"],
                ["发布状态", "w-28"],
                ["提交时间", "w-36"],
                ["操作", "w-20 *:sr-only"],
              ]}
            >
              {works.map((work) => (
                <WorkRow key={work.id} work={work} onOpen={() => setOpened(work)} />
              ))}
            </Table>
          )}
        </Paged>
      </div>
      <ReviewDialog opened={opened} onOpen={setOpened} fallbackFocus={list} />
    </Page>
  );
}
