import { useMutation } from "@tanstack/react-query";
import { Plus, ScanSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useLocation, useSearch } from "wouter";
import { Button, LoadFailed, Loading, Segmented, Switch, toast } from "../../../design";
import { call, type MemoryState, type Project, useStream } from "../../../host";
import { PageHeader } from "../PageHeader";
import { Cards } from "./Cards";
import { type Memory, MemoryContext, useMemory } from "./context";
import { Editor } from "./editor/Editor";
import { useDraft } from "./editor/useDraft";
import { FileDialog } from "./FileDialog";
import { Invitation } from "./Invitation";
import { LoreOffer } from "./LoreOffer";
import { Preview } from "./Preview";
import { Problems } from "./Problems";
import { addressOf, placeOf, type View } from "./place";
import { ScanDialog } from "./scan/ScanDialog";
import { ScanStatus } from "./scan/ScanStatus";

const Graph = lazy(() => import("./graph/Graph"));

const TITLE = "项目记忆";

function Views(): ReactNode {
  const { state, place, go, edit, chooseScan } = useMemory();
  const views: { value: View; label: string }[] = [
    { value: "cards", label: "卡片" },
    { value: "graph", label: "关系图" },
    { value: "preview", label: "开场提要" },
    { value: "problems", label: state.problems > 0 ? `问题 ${state.problems}` : "问题" },
  ];
  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center gap-2 px-6 pb-3">
        <Segmented
          label="视图"
          options={views}
          value={place.view}
          onValueChange={(view) => go({ view, card: "" })}
          className="mr-auto"
        />
        <Button
          size="sm"
          icon={ScanSearch}
          disabled={state.scan?.phase === "running"}
          onClick={chooseScan}
        >
          扫描项目
        </Button>
        <Button size="sm" variant="primary" icon={Plus} onClick={() => edit()}>
          新建卡片
        </Button>
      </div>
      {state.scan && <ScanStatus scan={state.scan} />}
      {state.hasLore && <LoreOffer className="mx-6 mb-3" />}
      <div className="@container flex min-h-0 flex-1 flex-col border-t">
        {place.view === "cards" && <Cards />}
        {place.view === "graph" && (
          <Suspense fallback={<Loading />}>
            <Graph key={place.card} />
          </Suspense>
        )}
        {place.view === "preview" && <Preview />}
        {place.view === "problems" && <Problems />}
      </div>
    </>
  );
}

type OpenMemoryProps = { project: Project; state: MemoryState; onRetry: () => void };

function OpenMemory({ project, state, onRetry }: OpenMemoryProps): ReactNode {
  const projectId = project.id;
  const [, navigate] = useLocation();
  const place = placeOf(useSearch());
  const editing = useDraft(projectId);
  const [choosingScan, setChoosingScan] = useState(false);
  const [file, setFile] = useState<string>();
  const turn = useMutation({
    mutationFn: (enabled: boolean) => call("memory.setEnabled", { projectId, enabled }),
    onError: toast.error,
  });

  const memory: Memory = {
    project,
    projectId,
    state,
    place,
    href: (change) => addressOf(projectId, { ...place, ...change }),
    go: (change, options) => navigate(memory.href(change), options),
    edit: editing.start,
    chooseScan: () => setChoosingScan(true),
    showFile: setFile,
  };

  function body(): ReactNode {
    if (!state.enabled)
      return <Invitation pending={turn.isPending} onEnable={() => turn.mutate(true)} />;
    if (state.failure)
      return <LoadFailed error={state.failure} onRetry={onRetry} className="mx-6" />;
    return <Views />;
  }

  return (
    <MemoryContext value={memory}>
      <PageHeader title={TITLE}>
        {state.enabled && (
          <Switch checked onCheckedChange={turn.mutate} className="text-ink-soft text-sm">
            让智能体使用记忆
          </Switch>
        )}
      </PageHeader>
      {body()}
      {/* Outside the body, so that typing outlasts whatever happens to memory meanwhile. */}
      {editing.draft && <Editor draft={editing.draft} onChange={editing.set} />}
      {choosingScan && <ScanDialog onClose={() => setChoosingScan(false)} />}
      {file !== undefined && <FileDialog path={file} onClose={() => setFile(undefined)} />}
    </MemoryContext>
  );
}

/** What a project's agents remember between conversations. */
export function MemoryPage({ project }: { project: Project }): ReactNode {
  const { data, error, retry } = useStream("memory.watch", { projectId: project.id });
  return (
    <>
      {data ? (
        <OpenMemory project={project} state={data} onRetry={retry} />
      ) : (
        <PageHeader title={TITLE} />
      )}
      {error ? <LoadFailed error={error} onRetry={retry} className="m-6" /> : !data && <Loading />}
    </>
  );
}
