import { clsx } from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

/** Give it a `label` unless text beside it already says what is happening. */
export function Spinner({ label, className }: { label?: string; className?: string }): ReactNode {
  const icon = <LoaderCircle className={clsx("motion-safe:animate-spin", className)} />;
  if (!label) return icon;
  return (
    <span role="status" aria-label={label} className="inline-flex">
      {icon}
    </span>
  );
}

/** Fills an area whose content has not arrived yet. */
export function Loading({ label = "正在加载" }: { label?: string }): ReactNode {
  return (
    <div className="grid size-full min-h-24 animate-appear-late place-items-center text-ink-muted">
      <Spinner label={label} className="size-5" />
    </div>
  );
}
