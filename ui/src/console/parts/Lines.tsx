import type { ReactNode } from "react";

/** A cell's content, with a note under it. */
export function Lines({ children, note }: { children: ReactNode; note: string }): ReactNode {
  return (
    <div className="min-w-0">
      <div className="truncate">{children}</div>
      <p title={note} className="truncate text-ink-muted text-xs">
        {note}
      </p>
    </div>
  );
}
