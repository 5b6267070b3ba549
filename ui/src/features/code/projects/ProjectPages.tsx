import type { ReactNode } from "react";
import { Route, Switch } from "wouter";
import { LoadFailed, Loading } from "../../../design";
import type { Project, ProjectSummary, StreamState } from "../../../host";
import { ConversationPage } from "../conversation/ConversationPage";
import { MemoryPage } from "../memory/MemoryPage";
import { paths } from "../navigation/paths";
import { ProjectHome } from "./ProjectHome";
import { ProjectProblems } from "./ProjectProblems";
import { SettingsPage } from "./SettingsPage";
import { UnopenedProject } from "./UnopenedProject";

type ProjectPagesProps = { summary: ProjectSummary; watch: StreamState<Project> };

export function ProjectPages({ summary, watch }: ProjectPagesProps): ReactNode {
  const { data: project, error, retry } = watch;
  if (error && (!project || error.code === "projectMissing")) {
    return <UnopenedProject project={summary} error={error} onRetry={retry} />;
  }
  if (!project) return <Loading label="正在打开项目" />;
  return (
    <>
      {error && <LoadFailed error={error} onRetry={retry} className="mt-4 mr-14 ml-6" />}
      <ProjectProblems project={project} />
      <Switch>
        <Route path={paths.settings(":projectId")}>
          <SettingsPage project={project} />
        </Route>
        <Route path={paths.memory(":projectId")}>
          <MemoryPage project={project} />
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
