import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { rowStyle } from "../../../design";
import type { ConversationSummary } from "../../../host";
import { paths } from "../navigation/paths";
import { ConversationRow } from "./ConversationRow";

const FIRST_PAGE = 6;
const PAGE = 30;

type ConversationListProps = { projectId: string; conversations: ConversationSummary[] };

/** The newest conversations, and any older one that is open, unread or at work. */
export function ConversationList({ projectId, conversations }: ConversationListProps): ReactNode {
  const [location] = useLocation();
  const [limit, setLimit] = useState(FIRST_PAGE);
  const shown = conversations.filter(
    ({ id, activity, unread }, index) =>
      index < limit ||
      unread ||
      activity !== "idle" ||
      location === paths.conversation(projectId, id),
  );
  return (
    <>
      {shown.map((conversation) => (
        <ConversationRow key={conversation.id} projectId={projectId} conversation={conversation} />
      ))}
      {shown.length < conversations.length && (
        <button
          type="button"
          className={clsx(rowStyle, "text-ink-muted")}
          onClick={() => setLimit(limit + PAGE)}
        >
          <span className="pl-7.5">显示更多（{conversations.length - shown.length}）</span>
        </button>
      )}
    </>
  );
}
