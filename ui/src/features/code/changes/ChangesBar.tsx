import { ChevronRight, FileDiff, MonitorPlay } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConversationRef, ConversationState } from "../../../host";
import { ChangesDialog } from "./ChangesDialog";
import { LineCounts } from "./LineCounts";

const barStyle =
  "flex h-9 select-none items-center gap-2 rounded-xl border bg-surface pl-3 text-sm -outline-offset-2 transition-colors hover:bg-hover";

type ChangesBarProps = {
  at: ConversationRef;
  summary: ConversationState["changes"];
  /** Opens the preview, unless it is open already. */
  onPreview?: () => void;
};

/** What the latest turn did to the project's files. */
export function ChangesBar({ at, summary, onPreview }: ChangesBarProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      {summary && (
        <div className="flex shrink-0 gap-2">
          <button type="button" onClick={() => setOpen(true)} className={`${barStyle} flex-1 pr-2`}>
            <FileDiff className="text-ink-muted" />
            本轮改动了 {summary.files} 个文件
            <LineCounts added={summary.added} removed={summary.removed} />
            <span className="ml-auto flex items-center text-ink-muted">
              查看改动
              <ChevronRight />
            </span>
          </button>
          {onPreview && (
            <button
              type="button"
              onClick={onPreview}
              className={`${barStyle} @max-md:hidden pr-3 font-medium text-brand`}
            >
              <MonitorPlay />
              看看效果
            </button>
          )}
        </div>
      )}
      <ChangesDialog at={at} version={summary} open={open} onOpenChange={setOpen} />
    </>
  );
}
