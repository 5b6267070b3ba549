import { Lightbulb, Search, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { iconSlotStyle, matchesSearch, NavRow, TextInput } from "../../../design";
import type { WorkspaceSummary } from "../../../host";
import { AccountArea, ModuleHome } from "../../shell";
import { paths } from "../paths";
import { WorkspaceRow } from "./WorkspaceRow";

/** About as many as a small window shows without scrolling. */
const SEARCH_FROM = 10;

const noteStyle = "select-none px-2 py-1 text-ink-muted text-xs";

export function Sidebar({ workspaces }: { workspaces: WorkspaceSummary[] | undefined }): ReactNode {
  const [query, setQuery] = useState("");
  const shown = workspaces?.filter(({ name }) => matchesSearch(name, query));
  return (
    <nav aria-label="设计项目" className="flex w-56 shrink-0 flex-col border-r bg-surface xl:w-60">
      <div className="flex flex-col gap-px p-2 pb-0">
        <ModuleHome module="canvas" />
        <NavRow href={paths.start} className="mt-2">
          <span className={iconSlotStyle}>
            <SquarePen />
          </span>
          新建设计项目
        </NavRow>
        <NavRow href={paths.museum}>
          <span className={iconSlotStyle}>
            <Lightbulb />
          </span>
          获取灵感
        </NavRow>
        <h2 className={`mt-3 ${noteStyle}`}>设计项目</h2>
        {(query !== "" || (workspaces?.length ?? 0) >= SEARCH_FROM) && (
          <TextInput
            aria-label="搜索设计项目"
            placeholder="搜索"
            size="sm"
            icon={Search}
            value={query}
            onValueChange={setQuery}
            onKeyDown={({ key }) => key === "Escape" && setQuery("")}
            className="mb-1"
          />
        )}
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col gap-px overflow-y-auto px-2 pb-2">
        {shown?.map((summary) => (
          <WorkspaceRow key={summary.id} summary={summary} />
        ))}
        {shown?.length === 0 && (
          <p className={noteStyle}>
            {query ? "没有找到，换个词试试。" : "还没有，说一句话就能开始。"}
          </p>
        )}
      </div>
      <div className="border-t p-2">
        <AccountArea />
      </div>
    </nav>
  );
}
