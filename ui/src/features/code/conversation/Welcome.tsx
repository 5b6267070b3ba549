import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../design";
import type { Agent, ProjectKind } from "../../../host";
import { AgentAvatar } from "../agents/AgentAvatar";
import { usePanel, usePanelState } from "../browser/panel";
import { focusComposer } from "../composer/focus";
import { starters } from "../projects/starters";
import { useConversation, useView } from "./context";

type WelcomeProps = { kind: ProjectKind; agent: Agent | undefined };

/** What a conversation shows before its first message. */
export function Welcome({ kind, agent }: WelcomeProps): ReactNode {
  const { ref, setDraft } = useConversation();
  const typing = useView((view) => view.draft !== "");
  const { show } = usePanel();
  const previewing = usePanelState(({ open }) => open);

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
        {starters[kind].ideas.map((idea) => (
          <Button key={idea} size="sm" className="font-normal" onClick={() => suggest(idea)}>
            {idea}
          </Button>
        ))}
      </div>
      {/* Nothing else on this page says that a template already runs. */}
      {kind !== "custom" && !previewing && (
        <Button variant="ghost" icon={Play} className="mt-4" onClick={show}>
          {kind === "game" ? "先玩一玩现在的游戏" : "先试一试现在的程序"}
        </Button>
      )}
    </div>
  );
}
