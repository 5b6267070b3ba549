import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { TimelineNode, ToolView } from "../../../host";
import { Gallery } from "../attachments/Thumbnail";
import { useConversation, useNode } from "../conversation/context";
import { LongText } from "../markdown/LongText";
import { Markdown } from "../markdown/Markdown";
import { summarize } from "./summary";
import { ToolText } from "./ToolText";

type ToolDetailProps = { text: string; tool: ToolView; active: boolean };

function ToolDetail({ text, tool, active }: ToolDetailProps): ReactNode {
  // A short subject is already in the line above, unless there is nothing else to show.
  const clipped = tool.subject.length > 40 || tool.subject.includes("\n") || !(tool.input || text);
  // Once shown from its end, the output stays so: it must not jump when the tool finishes.
  const [fromEnd] = useState(active);
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-surface">
      {clipped && <ToolText text={tool.subject} />}
      <ToolText text={tool.input} diff={tool.name === "edit"} />
      <ToolText
        text={text}
        fromEnd={fromEnd}
        label={tool.phase === "preparing" ? undefined : "输出"}
      />
      <Gallery pictures={tool.attachments} className="p-3" />
    </div>
  );
}

function Detail({ node }: { node: TimelineNode }): ReactNode {
  const { projectId } = useConversation().ref;
  const active = node.status === "active";
  if (node.kind === "tool") return <ToolDetail text={node.text} tool={node.tool} active={active} />;
  if (node.kind === "text")
    return <Markdown projectId={projectId} text={node.text} streaming={active} />;
  return <LongText text={node.text.trim()} className="text-ink-muted text-sm" />;
}

/** One node of the process track: a line that opens to the whole of it. */
export const Step = memo(function Step({ id }: { id: string }): ReactNode {
  const node = useNode(id);
  const [open, setOpen] = useState(false);
  const item = useRef<HTMLLIElement>(null);
  // The newest step is at the lower edge, where it would unfold out of sight.
  useLayoutEffect(() => {
    if (open) item.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  if (!node) return null;

  const { icon: Icon, label, subject, preview, tail, note } = summarize(node);
  const spoken = node.kind === "text";
  const active = node.status === "active";
  const failed = node.status === "failed";
  const shimmer = active && !spoken && !note && "shimmer";
  if (!label && !preview) return null;

  return (
    <li ref={item} className="scroll-my-3">
      <button
        type="button"
        aria-expanded={open}
        data-live={active || undefined}
        onClick={() => setOpen(!open)}
        className="group/step flex h-7 w-full items-center gap-2 whitespace-nowrap rounded-md px-1.5 text-left text-ink-muted text-sm -outline-offset-2 hover:bg-surface"
      >
        <Icon className={clsx(failed && "text-danger")} />
        {label && (
          <span className={clsx("shrink-0", shimmer, failed && "text-danger")}>{label}</span>
        )}
        {subject && (
          <span
            className={clsx("truncate font-mono text-xs", preview && "max-w-1/2 shrink-0", shimmer)}
          >
            {subject}
          </span>
        )}
        {preview && (
          // Aligned to the end, a line that outgrows its box shows its newest words.
          <span className={clsx("flex min-w-0 overflow-hidden", tail && "justify-end")}>
            <span
              className={clsx(
                tail ? "shrink-0" : "truncate",
                spoken && "text-ink",
                failed && !spoken && "text-danger",
                shimmer,
              )}
            >
              {preview}
            </span>
          </span>
        )}
        {note && (
          <span
            className={clsx(
              "shrink-0 rounded-sm px-1.5 text-xs",
              failed ? "bg-danger-soft text-danger" : "bg-hover",
            )}
          >
            {note}
          </span>
        )}
        <ChevronRight
          className={clsx(
            "group-hover/step:opacity-100 group-focus-visible/step:opacity-100",
            open ? "rotate-90" : "opacity-0",
          )}
        />
      </button>
      {open && (
        <div className="mt-0.5 mb-2 ml-7">
          <Detail node={node} />
        </div>
      )}
    </li>
  );
});
