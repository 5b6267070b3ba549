import { clsx } from "clsx";
import type { ReactNode } from "react";

const tones = {
  plain: "bg-surface text-ink-muted ring-line",
  brand: "bg-brand-soft text-brand ring-brand/15",
  success: "bg-success-soft text-success ring-success/15",
  warning: "bg-warning-soft text-warning ring-warning/15",
};

/** A word or two about the thing beside it. */
export function Badge({
  tone = "plain",
  children,
}: {
  tone?: keyof typeof tones;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      className={clsx(
        "shrink-0 rounded-sm px-1.5 font-normal text-xs ring-1 ring-inset",
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}
