import { Progress as Base } from "@base-ui/react/progress";
import type { ReactNode } from "react";

type ProgressProps = {
  label: string;
  /** From 0 to 1, or `null` while the amount of work is unknown. */
  value: number | null;
  /** How far it has come, in words. */
  detail?: string;
};

export function Progress({ label, value, detail }: ProgressProps): ReactNode {
  return (
    <Base.Root value={value} max={1} locale="zh-CN" getAriaValueText={() => detail ?? label}>
      <div className="mb-2 flex items-baseline justify-between gap-4">
        <Base.Label className="font-medium">{label}</Base.Label>
        <span className="text-ink-muted text-sm tabular-nums">{detail}</span>
      </div>
      <Base.Track className="h-1.5 overflow-hidden rounded-full bg-selected">
        <Base.Indicator className="h-full rounded-full bg-brand transition-[width] data-indeterminate:bg-brand-pale motion-safe:data-indeterminate:animate-pulse" />
      </Base.Track>
    </Base.Root>
  );
}
