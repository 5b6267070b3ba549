import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type FoldProps = { label?: string; open?: boolean; children: ReactNode };

/** Keeps what few people need out of everyone else's way. */
export function Fold({ label = "高级设置", open, children }: FoldProps): ReactNode {
  return (
    <details className="group/fold" open={open}>
      <summary className="flex w-fit cursor-default select-none list-none items-center gap-1 rounded-xs text-ink-soft text-sm hover:text-ink [&::-webkit-details-marker]:hidden">
        {label}
        <ChevronRight className="transition-transform group-open/fold:rotate-90" />
      </summary>
      {children}
    </details>
  );
}
