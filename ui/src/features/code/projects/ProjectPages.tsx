import { type ReactNode, useState } from "react";
import { Route, Switch } from "wouter";
import { Button, ErrorDetail, LoadFailed, Loading, Notice } from "../../../design";
import type { HostError, Project, ProjectSummary, StreamState } from "../../../host";
import { ConversationPage } from "../conversation/ConversationPage";
import { paths } from "../navigation/paths";
import { ProjectHome } from "./ProjectHome";
import { SettingsPage } from "./SettingsPage";
import { UnopenedProject } from "./UnopenedProject";

/** Files of the project that could not be read. */
function Problems({ problems }: { problems: HostError[] }): ReactNode {
  const [dismissed, setDismissed] = useState("");
  const all = JSON.stringify(problems);
  if (problems.length === 0 || all === dismissed) return null;
  return (
    <Notice
      tone="warning"
      className="mx-6 mt-4 max-h-40 shrink-0 overflow-y-auto"
      action={
        <Button size="sm" onClick={() => setDismissed(all)}>
          知道了
        </Button>
      }
    >
      {problems.map(({ message, detail }) => (
        <div key={`${message}${detail}`} className="not-first:mt-2">
          <p>{message}</p>
          {detail && <ErrorDetail detail={detail} />}
        </div>
      ))}
    </Notice>
  );
}

type ProjectPagesProps = { summary: ProjectSummary; watch: StreamState<Project> };

export function ProjectPages({ summary, watch }: ProjectPagesProps): ReactNode {
  const { data: project, error, retry } = watch;
  if (error && (!project || error.code === "projectMissing")) {
    return <UnopenedProject project={summary} error={error} onRetry={retry} />;
  }
  if (!project) return <Loading label="正在打开项目" />;
  return (
    <>
      {error && <LoadFailed error={error} onRetry={retry} className="mx-6 mt-4" />}
      <Problems problems={project.problems} />
      <Switch>
        <Route path={paths.settings(":projectId")}>
          <SettingsPage project={project} />
        </Route>
        <Route<{ id: string }> path={paths.conversation(":projectId", ":id")}>
          {({ id }) => <ConversationPage project={project} conversationId={id} />}
        </Route>
        <Route>
          <ProjectHome project={project} />
        </Route>
      </Switch>
    </>
  );
}
