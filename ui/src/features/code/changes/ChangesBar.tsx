import { ChevronRight, FileDiff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConversationRef, ConversationState } from "../../../host";
import { ChangesDialog } from "./ChangesDialog";
import { LineCounts } from "./LineCounts";

type ChangesBarProps = { at: ConversationRef; summary: ConversationState["changes"] };

/** What the latest turn did to the project's files. */
export function ChangesBar({ at, summary }: ChangesBarProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      {summary && (
        <button
          type="button"
          onClick={() => setOpen(true)}
          className="flex h-9 w-full shrink-0 select-none items-center gap-2 rounded-xl border bg-surface pr-2 pl-3 text-sm -outline-offset-2 transition-colors hover:bg-hover"
        >
          <FileDiff className="text-ink-muted" />
          本轮改动了 {summary.files} 个文件
          <LineCounts added={summary.added} removed={summary.removed} />
          <span className="ml-auto flex items-center text-ink-muted">
            查看改动
            <ChevronRight />
          </span>
        </button>
      )}
      <ChangesDialog at={at} version={summary} open={open} onOpenChange={setOpen} />
    </>
  );
}
