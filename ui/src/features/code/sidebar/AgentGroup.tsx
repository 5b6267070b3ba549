import { clsx } from "clsx";
import { ChevronRight, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { iconSlotStyle, rowStyle } from "../../../design";
import type { Activity, Agent, ConversationSummary } from "../../../host";
import { AgentAvatar } from "../agents/AgentAvatar";
import { useNewConversation } from "../conversation/useNewConversation";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { ConversationList } from "./ConversationList";
import { ActivityMark, UnreadMark } from "./marks";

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
      <button
        type="button"
        aria-expanded={empty ? undefined : open}
        title={agent.role}
        onClick={empty ? newConversation : () => setOpen(!open)}
        className={clsx(rowStyle, "group/agent font-medium")}
      >
        <AgentAvatar projectId={projectId} agent={agent} size="sm" />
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
        {!open && !activity && conversations.some(({ unread }) => unread) && <UnreadMark />}
      </button>
      {open && (
        <>
          <button
            type="button"
            onClick={newConversation}
            className={clsx(rowStyle, "text-ink-muted")}
          >
            <span className={iconSlotStyle}>
              <Plus />
            </span>
            新建对话
          </button>
          <ConversationList projectId={projectId} conversations={conversations} />
        </>
      )}
    </section>
  );
}
