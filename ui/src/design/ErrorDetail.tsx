import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "./CopyButton";
import { keyboardScroll } from "./keyboardScroll";

/** Technical text, folded away until someone needs to read it or pass it on. */
export function ErrorDetail({ detail }: { detail: string }): ReactNode {
  return (
    <details className="group/detail mt-1 text-xs">
      <summary className="flex w-fit cursor-default select-none list-none items-center gap-0.5 rounded-xs text-ink-muted hover:text-ink [&::-webkit-details-marker]:hidden">
        详情
        <ChevronRight className="transition-transform group-open/detail:rotate-90" />
      </summary>
      <div className="mt-1.5 flex items-start rounded-md border bg-canvas">
        <pre
          ref={keyboardScroll}
          className="wrap-anywhere max-h-36 min-w-0 flex-1 overflow-y-auto -outline-offset-2 whitespace-pre-wrap p-2 font-mono text-ink-soft"
        >
          {detail}
        </pre>
        <CopyButton text={detail} label="复制详情" className="m-0.75" />
      </div>
    </details>
  );
}
