// The Canvas module: workspaces, where a conversation and a form lead to images and video.

import type { ReactNode } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { LoadFailed, Loading } from "../../design";
import type { WorkspaceSummary } from "../../host";
import { AbilitiesProvider } from "../services";
import { Museum } from "./museum";
import { paths } from "./paths";
import { StartPage } from "./StartPage";
import { Sidebar } from "./sidebar/Sidebar";
import { useLobby } from "./state/lobby";
import { paragraphs } from "./state/state";
import { studioAt } from "./state/studio";
import { WorkspacePage } from "./WorkspacePage";
import { useWorkspaces } from "./workspaces";

/** The workspace that was open last, or else the most recently updated. None on the start page. */
function currentOf(list: WorkspaceSummary[]): WorkspaceSummary | undefined {
  const { lastId } = useLobby.getState();
  return lastId === null ? undefined : (list.find(({ id }) => id === lastId) ?? list[0]);
}

export default function Canvas(): ReactNode {
  const [, navigate] = useLocation();
  const query = useWorkspaces();
  const list = query.data;

  function bringPrompt(prompt: string): void {
    const current = currentOf(list ?? []);
    if (current) studioAt(current.id).addToDraft(prompt);
    else useLobby.setState(({ draft }) => ({ draft: paragraphs(draft.trimEnd(), prompt) }));
    navigate(current ? paths.workspace(current.id) : paths.start);
  }

  function elsewhere(): ReactNode {
    if (!list) {
      return query.error ? (
        <LoadFailed error={query.error} onRetry={query.refetch} className="m-6" />
      ) : (
        <Loading />
      );
    }
    const current = currentOf(list);
    return <Redirect to={current ? paths.workspace(current.id) : paths.start} replace />;
  }

  return (
    <AbilitiesProvider>
      <div className="flex h-full overflow-hidden">
        <Sidebar workspaces={list} />
        <main className="isolate flex min-w-0 flex-1 flex-col">
          <Switch>
            <Route path={paths.museum}>
              <Museum onUse={bringPrompt} />
            </Route>
            <Route path={paths.start} component={StartPage} />
            <Route<{ id: string }> path={`${paths.workspace(":id")}/*?`}>
              {({ id }) => {
                const summary = list?.find((each) => each.id === id);
                return summary ? <WorkspacePage key={id} summary={summary} /> : elsewhere();
              }}
            </Route>
            <Route>{elsewhere}</Route>
          </Switch>
        </main>
      </div>
    </AbilitiesProvider>
  );
}
