import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, formatWhen } from "../../../design";
import type { SearchHit } from "../../../host";
import { withoutMarks } from "../timeline/format";
import type { Command } from "./useCommands";

const iconStyle = "mt-0.5 size-4 self-start text-ink-muted";
const noteStyle = "ml-auto max-w-1/2 shrink-0 truncate pl-3 text-ink-muted text-xs";

export function CommandRow({ icon: Icon, label, note }: Command): ReactNode {
  return (
    <>
      <Icon className={iconStyle} />
      <span className="truncate">{label}</span> <span className={noteStyle}>{note}</span>
    </>
  );
}

/** So much of what comes before a match that the match itself is always in sight. */
const LEAD = 20;

export function HitRow({
  title,
  projectName,
  archived,
  at,
  turnId,
  before,
  matched,
  after,
}: SearchHit): ReactNode {
  // A title is plain text, but what was said is Markdown.
  const plain = (text: string) => (turnId ? withoutMarks(text) : text);
  const lead = [...plain(before)];
  const snippet = (
    <>
      {lead.length > LEAD ? `…${lead.slice(-LEAD).join("")}` : lead.join("")}
      <mark className="rounded-xs bg-spark-pale/60 text-ink">{matched}</mark>
      {plain(after)}
    </>
  );
  return (
    <>
      <MessageSquare className={iconStyle} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span className="truncate">{turnId ? title : snippet}</span>
          {archived && <Badge>已归档</Badge>}
          <span className={noteStyle}>
            {projectName} · {formatWhen(at)}
          </span>
        </div>
        {turnId && <div className="mt-0.5 truncate text-ink-muted">{snippet}</div>}
      </div>
    </>
  );
}
