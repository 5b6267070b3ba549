import { clsx } from "clsx";
import { ChevronRight, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../../../design";
import type { Activity, Agent, ConversationSummary } from "../../../host";
import { AgentAvatar } from "../agents/AgentAvatar";
import { useNewConversation } from "../conversation/useNewConversation";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { ActivityMark, ConversationList } from "./ConversationList";
import { rowStyle } from "./NavRow";

const BY_URGENCY: Activity[] = ["asking", "running"];

type AgentGroupProps = { projectId: string; agent: Agent; conversations: ConversationSummary[] };

export function AgentGroup({ projectId, agent, conversations }: AgentGroupProps): ReactNode {
  const [open, setOpen] = useState(true);
  const { start } = useNewConversation(projectId);
  const empty = conversations.length === 0;
  const activity = BY_URGENCY.find((kind) =>
    conversations.some(({ activity }) => activity === kind),
  );

  function newConversation(): void {
    setOpen(true);
    start(agent.id);
  }

  return (
    <section aria-label={agent.name} className="flex flex-col gap-px">
      <div className="flex items-center">
        <button
          type="button"
          aria-expanded={empty ? undefined : open}
          title={agent.role}
          onClick={empty ? newConversation : () => setOpen(!open)}
          className={clsx(rowStyle, "group/agent min-w-0 flex-1 font-medium")}
        >
          <AgentAvatar avatar={agent.avatar} size="sm" />
          <span className="truncate">{agent.name}</span>
          <UnconfiguredBadge model={agent.model} />
          {!empty && (
            <ChevronRight
              className={clsx(
                "-ml-1 text-ink-faint transition group-hover/agent:opacity-100 group-focus-visible/agent:opacity-100",
                open && "rotate-90 opacity-0",
              )}
            />
          )}
          {!open && activity && <ActivityMark activity={activity} />}
        </button>
        <IconButton
          icon={SquarePen}
          label="新建对话"
          size="sm"
          tooltipSide="right"
          className="mr-0.5 -outline-offset-2"
          onClick={newConversation}
        />
      </div>
      {open && <ConversationList projectId={projectId} conversations={conversations} />}
    </section>
  );
}
