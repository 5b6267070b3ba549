import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { NodeStatus } from "../../../host";
import type { Summary } from "./summary";

type LineProps = {
  summary: Summary;
  status: NodeStatus;
  /** Said to the user, and so black and still. */
  spoken?: boolean;
  /** Open until the user folds it. */
  unfolded?: boolean;
  children: ReactNode;
};

/** A line of the process track, which opens to show its children. */
export function Line({
  summary,
  status,
  spoken,
  unfolded = false,
  children,
}: LineProps): ReactNode {
  const [choice, setChoice] = useState<boolean>();
  const item = useRef<HTMLLIElement>(null);
  // The newest step is at the lower edge, where it would unfold out of sight.
  useLayoutEffect(() => {
    if (choice) item.current?.scrollIntoView({ block: "nearest" });
  }, [choice]);

  const { icon: Icon, label, subject, preview, tail, yielded, underWay, note } = summary;
  const open = choice ?? unfolded;
  const active = status === "active";
  const failed = status === "failed";
  const shimmer = active && !spoken && !note && "shimmer";
  if (!label && !preview) return null;

  return (
    <li ref={item} className="scroll-my-3">
      <button
        type="button"
        aria-expanded={open}
        data-live={active || undefined}
        onClick={() => setChoice(!open)}
        className="group/step flex h-7 w-full items-center gap-2 whitespace-nowrap rounded-md px-1.5 text-left text-ink-muted text-sm -outline-offset-2 hover:bg-surface"
      >
        <Icon className={clsx(failed && "text-danger")} />
        {label && (
          <span className={clsx("max-w-1/2 shrink-0 truncate", shimmer, failed && "text-danger")}>
            {label}
          </span>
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
        {yielded && (
          <span className="flex shrink-0 items-center gap-1 rounded-sm bg-hover px-1.5 text-xs">
            <yielded.icon />
            {yielded.text}
          </span>
        )}
        {underWay && <span className="shrink-0 text-xs">进行中</span>}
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
      {open && <div className="mt-0.5 mb-2 ml-7">{children}</div>}
    </li>
  );
}
