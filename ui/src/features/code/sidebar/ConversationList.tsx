import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Spinner } from "../../../design";
import type { Activity, ConversationSummary } from "../../../host";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { paths } from "../navigation/paths";
import { NavRow, rowStyle } from "./NavRow";

const FIRST_PAGE = 6;
const PAGE = 30;

export function ActivityMark({ activity }: { activity: Activity }): ReactNode {
  switch (activity) {
    case "idle":
      return null;
    case "running":
      return <Spinner label="正在运行" className="text-brand" />;
    case "asking":
      return <span className="shrink-0 font-normal text-spark-ink text-xs">待确认</span>;
  }
}

type ConversationListProps = { projectId: string; conversations: ConversationSummary[] };

/** The newest conversations, and any older one that is open or at work. */
export function ConversationList({ projectId, conversations }: ConversationListProps): ReactNode {
  const [location] = useLocation();
  const [limit, setLimit] = useState(FIRST_PAGE);
  const shown = conversations.filter(
    ({ id, activity }, index) =>
      index < limit || activity !== "idle" || location === paths.conversation(projectId, id),
  );
  return (
    <>
      {shown.map(({ id, title, model, activity }) => (
        <NavRow key={id} href={paths.conversation(projectId, id)} title={title}>
          <span className="flex-1 truncate pl-7.5">{title}</span>
          {activity === "idle" && <UnconfiguredBadge model={model} />}
          <ActivityMark activity={activity} />
        </NavRow>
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
