import { Rocket, Search, SearchX, Shapes } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Button, EmptyState, Loaded, Notice, Segmented, TextInput } from "../../../design";
import type { Deliverable, Project } from "../../../host";
import { usePanel, usePanelState } from "../browser/panel";
import { fileActions } from "../files/actions";
import { paths } from "../navigation/paths";
import { PageHeader } from "../PageHeader";
import { Card } from "./Card";
import { groupsOf, type Kind, kinds } from "./kinds";
import { useDeliverables } from "./useDeliverables";
import { Viewer } from "./Viewer";

type Filter = Kind | "all";

const filters = [
  { value: "all" as Filter, label: "全部" },
  ...Object.entries(kinds).map(([value, { label }]) => ({ value: value as Filter, label })),
];

type GalleryProps = { projectId: string; items: Deliverable[]; truncated: boolean };

function Gallery({ projectId, items, truncated }: GalleryProps): ReactNode {
  const { preview } = usePanel();
  const panelOpen = usePanelState(({ open }) => open);
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState<Filter>("all");
  const [chosen, setChosen] = useState<string>();
  const [viewing, setViewing] = useState(false);
  const groups = groupsOf(items, query).filter(({ kind }) => filter === "all" || kind === filter);
  const current = items.find(({ path }) => path === chosen);

  function open({ path, viewer }: Deliverable): void {
    setChosen(path);
    if (viewer === "browser") preview(path);
    else setViewing(true);
  }

  function showAll(): void {
    setQuery("");
    setFilter("all");
  }

  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center justify-between gap-2 px-6 pb-3">
        <Segmented label="类型" options={filters} value={filter} onValueChange={setFilter} />
        <TextInput
          aria-label="搜索成果"
          placeholder="搜索成果"
          icon={Search}
          className="max-w-64 grow basis-28"
          value={query}
          onValueChange={setQuery}
        />
      </div>
      <div className="flex min-h-0 flex-1 flex-wrap content-start gap-x-8 gap-y-6 overflow-y-auto px-6 pt-2 pb-8">
        {truncated && (
          <Notice className="w-full">成果很多，这里只列出最新的 {items.length} 个。</Notice>
        )}
        {groups.map(({ kind, items }) => (
          <section key={kind} aria-label={kinds[kind].label}>
            <h2 className="mb-2.5 font-medium text-sm">
              {kinds[kind].label}
              <span className="ml-1.5 font-normal text-ink-muted">{items.length}</span>
            </h2>
            <ul className="flex flex-wrap gap-3">
              {items.map((item) => (
                <Card
                  key={item.path}
                  projectId={projectId}
                  item={item}
                  current={item === current && item.viewer === "browser" && panelOpen}
                  actions={fileActions({ projectId, at: undefined, preview }, item.path)}
                  onOpen={() => open(item)}
                />
              ))}
            </ul>
          </section>
        ))}
        {groups.length === 0 && (
          <EmptyState
            icon={SearchX}
            title="没有找到这样的成果"
            action={<Button onClick={showAll}>显示全部</Button>}
            className="size-full"
          />
        )}
      </div>
      {current && (
        <Viewer
          projectId={projectId}
          item={current}
          open={viewing}
          onClose={() => setViewing(false)}
        />
      )}
    </>
  );
}

/** What a project has produced: its pages, slides, images and documents. */
export function DeliverablesPage({ project }: { project: Project }): ReactNode {
  const [, navigate] = useLocation();
  const list = useDeliverables(project);
  return (
    <>
      <PageHeader title="成果">
        {project.kind !== "custom" && (
          <Button size="sm" icon={Rocket} onClick={() => navigate(paths.publishing(project.id))}>
            去发布
          </Button>
        )}
      </PageHeader>
      <Loaded query={list}>
        {(found) =>
          found.items.length > 0 ? (
            <Gallery projectId={project.id} {...found} />
          ) : (
            <EmptyState
              icon={Shapes}
              title="还没有成果"
              description="项目里的网页、演示、图片和文档，都会收在这里。"
              className="flex-1"
              action={
                <Button variant="primary" onClick={() => navigate(paths.project(project.id))}>
                  去和智能体做一个
                </Button>
              }
            />
          )
        }
      </Loaded>
    </>
  );
}
