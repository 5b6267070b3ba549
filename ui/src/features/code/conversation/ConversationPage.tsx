import { MessageSquareOff } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Redirect } from "wouter";
import { Button, EmptyState, ErrorDetail, Loading } from "../../../design";
import type { HostError, Project } from "../../../host";
import { useAccountKey } from "../../account";
import { Composer } from "../composer/Composer";
import { PictureDrop } from "../composer/Pictures";
import { ArchivedNotice } from "../history/ArchivedNotice";
import { rememberConversation } from "../navigation/lastPlace";
import { paths } from "../navigation/paths";
import { PageHeader } from "../PageHeader";
import { Timeline } from "../timeline/Timeline";
import { OpenConversation, useConversation, useView } from "./context";
import { RunControls } from "./RunControls";
import { Welcome } from "./Welcome";

type Props = { project: Project; conversationId: string };

function Unopened({ error }: { error: HostError }): ReactNode {
  const { reconnect } = useConversation();
  return (
    <EmptyState
      icon={MessageSquareOff}
      title="没能打开这个对话"
      description={
        <>
          <span className="whitespace-pre-line">{error.message}</span>
          {error.detail && <ErrorDetail detail={error.detail} />}
        </>
      }
      action={<Button onClick={reconnect}>重试</Button>}
      className="flex-1"
    />
  );
}

function Content({ project, conversationId }: Props): ReactNode {
  const summary = project.conversations.find(({ id }) => id === conversationId);
  const error = useView((view) => (view.transcript ? null : view.watchError));
  const gone = useView((view) => view.watchError?.code === "notFound");
  const loaded = useView((view) => view.transcript !== null);
  const empty = useView((view) => !view.transcript?.turns.length && view.outgoing.length === 0);

  if (!summary) {
    if (gone) return <Redirect to={paths.project(project.id)} replace />;
    // A conversation that was just created can be opened before the project reports it.
    return error ? <Unopened error={error} /> : <Loading />;
  }

  function body(): ReactNode {
    if (error) return <Unopened error={error} />;
    if (!empty) return <Timeline />;
    if (!loaded) return <Loading label="正在打开对话" />;
    const agent = project.agents.find(({ id }) => id === summary?.agentId);
    return <Welcome kind={project.kind} agent={agent} />;
  }

  return (
    <>
      <PageHeader title={summary.title}>
        <RunControls model={summary.model} />
      </PageHeader>
      <ArchivedNotice project={project} conversationId={conversationId} />
      <PictureDrop>
        <div className="flex min-h-0 flex-1 flex-col">{body()}</div>
        <Composer model={summary.model} permission={project.permission} />
      </PictureDrop>
    </>
  );
}

export function ConversationPage({ project, conversationId }: Props): ReactNode {
  const account = useAccountKey();
  useEffect(
    () => rememberConversation(account, project.id, conversationId),
    [account, project.id, conversationId],
  );
  return (
    <OpenConversation projectId={project.id} conversationId={conversationId}>
      <Content project={project} conversationId={conversationId} />
    </OpenConversation>
  );
}
