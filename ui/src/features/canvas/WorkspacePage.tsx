import { CloudOff, Images, MessagesSquare } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useLocation, useRoute } from "wouter";
import { useStore } from "zustand";
import { LoadFailed, Loading, Segmented, Tooltip } from "../../design";
import { useVisible, type WorkspaceSummary } from "../../host";
import { DropArea } from "../composing";
import { attachFirst, workActions } from "./actions";
import { Composer } from "./conversation/Composer";
import { Timeline } from "./conversation/Timeline";
import { FormPane } from "./form/FormPane";
import { paths } from "./paths";
import { StudioContext } from "./state/context";
import { useLobby } from "./state/lobby";
import { type Studio, studioAt } from "./state/studio";
import { Gallery, Viewer } from "./works";
import { useListChanges } from "./workspaces";

/** Follows the workspace while it can be seen, and keeps the list in step. Gives a way to start over. */
function useFollowed(studio: Studio, summary: WorkspaceSummary): () => void {
  const visible = useVisible();
  const [attempt, setAttempt] = useState(0);
  const { put, drop } = useListChanges();

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt is the signal to subscribe again.
  useEffect(() => (visible ? studio.watch() : undefined), [studio, visible, attempt]);

  useEffect(() => {
    useLobby.setState({ lastId: studio.workspaceId });
    // A field that is removed with the focus in it hears no blur.
    return () => void studio.flush();
  }, [studio]);

  const onNews = useEffectEvent(() => {
    const { workspace, failure } = studio.store.getState();
    if (failure?.code === "notFound") drop(summary);
    else if (
      workspace &&
      (workspace.updatedAt > summary.updatedAt || workspace.name !== summary.name)
    )
      put(workspace);
  });
  useEffect(
    () =>
      studio.store.subscribe(({ workspace, failure }, before) => {
        if (workspace !== before.workspace || failure !== before.failure) onNews();
      }),
    [studio],
  );

  return () => setAttempt(attempt + 1);
}

export function WorkspacePage({ summary }: { summary: WorkspaceSummary }): ReactNode {
  const { id, name } = summary;
  const [studio] = useState(() => studioAt(id));
  const retry = useFollowed(studio, summary);
  const workspace = useStore(studio.store, (state) => state.workspace);
  const offline = useStore(studio.store, (state) => state.offline);
  const failure = useStore(studio.store, (state) => state.failure);
  const [, navigate] = useLocation();
  const [atWorks] = useRoute(paths.works(id));
  const [viewed, setViewed] = useState<string>();
  const actions = workActions(studio, () => {
    setViewed(undefined);
    if (atWorks) navigate(paths.workspace(id));
  });
  const works = workspace?.assets.filter(({ taskId }) => taskId !== null).length;

  function page(): ReactNode {
    if (!workspace) return failure || offline ? null : <Loading />;
    if (atWorks)
      return (
        <Gallery
          workspace={workspace}
          actions={actions}
          onCreate={() => navigate(paths.workspace(id))}
        />
      );
    return (
      <DropArea hint="松开，把这张图片用作参考" onFiles={(files) => attachFirst(studio, files)}>
        <div className="flex min-h-0 flex-1">
          <div className="flex min-w-0 flex-1 flex-col">
            <Timeline workspace={workspace} onOpen={setViewed} />
            <Composer workspace={workspace} />
          </div>
          <FormPane workspace={workspace} onOpen={setViewed} />
        </div>
        {viewed && (
          <Viewer
            workspace={workspace}
            assetId={viewed}
            actions={actions}
            onClose={() => setViewed(undefined)}
          />
        )}
      </DropArea>
    );
  }

  return (
    <StudioContext value={studio}>
      <header className="flex h-14 shrink-0 items-center gap-3 border-b pr-4 pl-6">
        <h1 className="flex-1 truncate font-medium">{name}</h1>
        <Segmented
          label="视图"
          options={[
            { value: "studio", label: "创作", icon: MessagesSquare },
            { value: "works", label: works ? `作品 ${works}` : "作品", icon: Images },
          ]}
          value={atWorks ? "works" : "studio"}
          onValueChange={(view) =>
            navigate(view === "works" ? paths.works(id) : paths.workspace(id))
          }
        />
      </header>
      {offline && !failure && (
        <Tooltip content={offline.message} side="bottom">
          <p
            role="status"
            className="flex shrink-0 items-center gap-2 bg-warning-soft px-6 py-1.5 text-sm"
          >
            <CloudOff className="text-warning" />
            连不上服务器，正在自动重连。已经开始的生成不受影响，连上后就能看到。
          </p>
        </Tooltip>
      )}
      {failure && <LoadFailed error={failure} onRetry={retry} className="m-3 shrink-0" />}
      {page()}
    </StudioContext>
  );
}
