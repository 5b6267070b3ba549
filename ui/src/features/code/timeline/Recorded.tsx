import { BookmarkCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useConversation, useNode } from "../conversation/context";
import { addressOf } from "../memory/place";
import { firstLine } from "./format";

function Record({ id }: { id: string }): ReactNode {
  const { projectId } = useConversation().ref;
  const node = useNode(id);
  if (node?.kind !== "tool" || node.status !== "done" || node.tool.phase !== "finished")
    return null;
  const title = firstLine(node.tool.subject);
  return (
    <li className="min-w-0">
      <Link
        href={addressOf(projectId, { query: title })}
        draggable={false}
        className="flex h-7 items-center gap-1.5 rounded-lg bg-brand-soft px-2.5 text-brand text-sm transition-colors hover:bg-brand-pale/60"
      >
        <BookmarkCheck />
        <span className="shrink-0">已{node.tool.label}</span>{" "}
        <span className="truncate font-medium">{title}</span>
      </Link>
    </li>
  );
}

/** What a turn wrote to memory. It shapes later conversations, so it stays when the track folds. */
export function Recorded({ ids }: { ids: string[] }): ReactNode {
  return (
    <ul aria-label="这一轮记下的" className="flex flex-wrap gap-1.5 empty:hidden">
      {ids.map((id) => (
        <Record key={id} id={id} />
      ))}
    </ul>
  );
}
