import { clsx } from "clsx";
import { Archive, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { iconSlotStyle, rowStyle } from "../../../design";
import type { ConversationSummary } from "../../../host";
import { ConversationList } from "./ConversationList";
import { ActivityMark, UnreadMark } from "./marks";

type ArchivedGroupProps = { projectId: string; conversations: ConversationSummary[] };

export function ArchivedGroup({ projectId, conversations }: ArchivedGroupProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (conversations.length === 0) return null;
  // Archiving stops no run, and one that waits for an answer must not do so out of sight.
  const activity = (["asking", "running"] as const).find((wanted) =>
    conversations.some(({ activity }) => activity === wanted),
  );
  return (
    <section aria-label="已归档" className="flex flex-col gap-px">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(rowStyle, "text-ink-muted")}
      >
        <span className={iconSlotStyle}>
          <Archive />
        </span>
        已归档（{conversations.length}）
        <ChevronRight className={clsx("-ml-2 text-ink-faint transition", open && "rotate-90")} />
        {!open && conversations.some(({ unread }) => unread) && <UnreadMark />}
        {!open && activity && <ActivityMark activity={activity} />}
      </button>
      {open && <ConversationList projectId={projectId} conversations={conversations} />}
    </section>
  );
}
