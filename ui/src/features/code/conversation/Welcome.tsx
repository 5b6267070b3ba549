import type { ReactNode } from "react";
import { Button } from "../../../design";
import type { Agent } from "../../../host";
import { AgentAvatar } from "../agents/AgentAvatar";
import { focusComposer } from "../composer/focus";
import { useConversation, useView } from "./context";

const IDEAS = ["做一个课堂随机点名器", "写一个打砖块小游戏", "讲讲这个项目里有什么"];

/** What a conversation shows before its first message. */
export function Welcome({ agent }: { agent: Agent | undefined }): ReactNode {
  const { ref, setDraft } = useConversation();
  const typing = useView((view) => view.draft !== "");

  function suggest(idea: string): void {
    setDraft(idea);
    focusComposer();
  }

  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center overflow-hidden px-8 text-center">
      {agent && <AgentAvatar projectId={ref.projectId} agent={agent} size="lg" />}
      <h2 className="mt-4 font-semibold text-xl">今天想做点什么？</h2>
      {agent && (
        <p className="wrap-anywhere mt-1.5 line-clamp-2 max-w-md text-ink-muted">
          {agent.name} · {agent.role}
        </p>
      )}
      {/* Hidden once there is a draft, which an idea would replace. */}
      <div className={`mt-6 flex flex-wrap justify-center gap-2 ${typing ? "invisible" : ""}`}>
        {IDEAS.map((idea) => (
          <Button key={idea} size="sm" className="font-normal" onClick={() => suggest(idea)}>
            {idea}
          </Button>
        ))}
      </div>
    </div>
  );
}
