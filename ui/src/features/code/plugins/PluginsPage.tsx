import { Database, Puzzle, SearchX } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useLocation, useSearch } from "wouter";
import { Button, EmptyState, LoadFailed, Loading, SearchBox, Segmented } from "../../../design";
import { type PluginBoard, type Project, useStream } from "../../../host";
import { ChangedKey } from "./ChangedKey";
import { DataDialog } from "./data/DataDialog";
import { PluginDrawer } from "./detail/PluginDrawer";
import { InstallHint } from "./InstallHint";
import { PluginList } from "./PluginList";
import { addressOf, type Filter, filters, type Place, placeOf, shownAt } from "./place";
import { SourceProblems } from "./SourceProblems";

const nothing: Record<Filter, { title: string; description?: string }> = {
  all: { title: "还没有插件", description: "管理员在管理台发布的插件会出现在这里。" },
  official: { title: "还没有官方插件", description: "管理员在管理台发布的插件会出现在这里。" },
  local: { title: "还没有本机插件" },
  mine: { title: "你还没有插件", description: "获取的官方插件和装在本机的插件都会列在这里。" },
  project: { title: "还没有在项目中启用插件", description: "挑一个官方插件，获取后就能启用。" },
};

type ResultsProps = { board: PluginBoard; place: Place; go: (change: Partial<Place>) => void };

function Results({ board, place, go }: ResultsProps): ReactNode {
  const shown = shownAt(place, board.plugins);
  if (shown.length > 0) return <PluginList plugins={shown} place={place} />;
  if (board.loading) return <Loading label="正在读取插件" />;
  const showAll = <Button onClick={() => go({ filter: "all", query: "" })}>显示全部</Button>;
  if (place.query) return <EmptyState icon={SearchX} title="没有找到这样的插件" action={showAll} />;
  // A source that could not be read may well have some.
  if (board.problems.length > 0 && board.plugins.length === 0) return null;
  return (
    <EmptyState
      icon={Puzzle}
      {...nothing[place.filter]}
      action={place.filter !== "all" && showAll}
    />
  );
}

type PluginsPageProps = {
  projectId: string | null;
  /** Absent until it has been read, too. */
  project: Project | undefined;
  onCreateProject: () => void;
};

/** Official, local and retained plugins in one list. It needs no project. */
export default function PluginsPage({
  projectId,
  project,
  onCreateProject,
}: PluginsPageProps): ReactNode {
  const { data: board, error, retry } = useStream("plugins.board", { projectId });
  const [, navigate] = useLocation();
  const place = placeOf(useSearch());
  const go = (change: Partial<Place>) =>
    navigate(addressOf({ ...place, ...change }), { replace: true });
  const [showingData, setShowingData] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);

  return (
    <div className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto flex max-w-3xl flex-col gap-4 px-6 pt-12 pb-8">
        <header className="mb-2 flex items-center gap-4">
          <div className="min-w-0 flex-1">
            <h1 ref={heading} tabIndex={-1} className="font-semibold text-xl outline-none">
              插件
            </h1>
            <p className="mt-1 text-ink-muted">给智能体添上新的技能和工具。</p>
          </div>
          <Button size="sm" icon={Database} onClick={() => setShowingData(true)}>
            开发数据
          </Button>
        </header>
        {error && <LoadFailed error={error} onRetry={retry} />}
        {board?.changedKey && <ChangedKey key={board.changedKey.offered} {...board.changedKey} />}
        {board && <SourceProblems problems={board.problems} />}
        <div className="flex flex-wrap items-center gap-3">
          <SearchBox
            label="搜索插件"
            placeholder="搜索名称或简介"
            words={place.query}
            onSearch={(query) => go({ query })}
          />
          <Segmented
            label="筛选"
            options={filters}
            value={place.filter}
            onValueChange={(filter) => go({ filter })}
          />
        </div>
        {board ? <Results board={board} place={place} go={go} /> : !error && <Loading />}
        {board && place.filter !== "official" && place.filter !== "project" && <InstallHint />}
      </div>
      <PluginDrawer
        plugin={board?.plugins.find(({ id }) => id === place.plugin)}
        project={project}
        fallbackFocus={heading}
        onClose={() => go({ plugin: "" })}
        onCreateProject={onCreateProject}
        onShowData={() => setShowingData(true)}
      />
      <DataDialog projectId={projectId} open={showingData} onOpenChange={setShowingData} />
    </div>
  );
}
