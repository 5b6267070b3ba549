import type { ReactNode } from "react";
import type { ModelChoice } from "../../../host";
import { useUnconfigured } from "./offers";

/** Says 待配置 when `model` cannot be used, and nothing otherwise. */
export function UnconfiguredBadge({ model }: { model: ModelChoice | null }): ReactNode {
  if (!useUnconfigured(model)) return null;
  return (
    <span className="shrink-0 rounded-sm bg-warning-soft px-1.5 font-normal text-warning text-xs ring-1 ring-warning/15 ring-inset">
      待配置
    </span>
  );
}
