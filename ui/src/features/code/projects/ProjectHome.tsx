import { Bot, MessageSquarePlus, Play, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Redirect } from "wouter";
import { Button, EmptyState } from "../../../design";
import { type Agent, call, type Project } from "../../../host";
import { useAccountKey } from "../../account";
import { AgentDialog } from "../agents/AgentDialog";
import { useAssign } from "../agents/assignments";
import { usePanel, usePanelState } from "../browser/panel";
import { useNewConversation } from "../conversation/useNewConversation";
import { useDeliverables } from "../deliverables/useDeliverables";
import { lastConversation } from "../navigation/lastPlace";
import { paths } from "../navigation/paths";
import { starters } from "./starters";

/** A template or an imported work runs before it has an agent. */
function TryFirst({ project }: { project: Project }): ReactNode {
  const { show } = usePanel();
  const previewing = usePanelState(({ open }) => open);
  const hasPage = useDeliverables(project).data?.items.some(({ path }) => path === "index.html");
  if (!hasPage || previewing) return null;
  return (
    <Button icon={Play} onClick={show}>
      先看看效果
    </Button>
  );
}

/** Leads to the project's last conversation, or to whatever is missing before there can be one. */
export function ProjectHome({ project }: { project: Project }): ReactNode {
  const [creating, setCreating] = useState(false);
  const conversation = useNewConversation(project.id);
  const assign = useAssign(project.id);
  const last = lastConversation(useAccountKey(), project);
  const [agent] = project.agents;
  if (last) return <Redirect to={paths.conversation(project.id, last.id)} replace />;

  async function createFirstAgent(first: Agent, serverIds?: string[]): Promise<void> {
    await call("projects.saveAgents", { projectId: project.id, save: [first], remove: [] });
    if (serverIds) await assign({ [first.id]: serverIds });
    conversation.start(first.id);
  }

  return (
    <>
      {agent ? (
        <EmptyState
          icon={MessageSquarePlus}
          title="还没有对话"
          description={`和${agent.name}说说你想做什么。`}
          className="flex-1 animate-appear-late"
          action={
            <Button variant="primary" onClick={() => conversation.start(agent.id)}>
              开始对话
            </Button>
          }
        />
      ) : (
        <EmptyState
          icon={Bot}
          title="给项目添一个智能体"
          description="智能体是你的 AI 搭档：你说想法，它来写代码、改文件。"
          className="flex-1"
          action={
            <>
              <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
                新建智能体
              </Button>
              <TryFirst project={project} />
            </>
          }
        />
      )}
      <AgentDialog
        projectId={project.id}
        open={creating}
        onOpenChange={setCreating}
        suggestion={starters[project.kind].agent}
        submitLabel="创建智能体"
        onSubmit={createFirstAgent}
      />
    </>
  );
}
