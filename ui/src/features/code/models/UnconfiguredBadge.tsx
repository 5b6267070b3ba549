import type { ReactNode } from "react";
import { Badge } from "../../../design";
import type { ModelChoice } from "../../../host";
import { useUnconfigured } from "./offers";

/** Says 待配置 when `model` cannot be used, and nothing otherwise. */
export function UnconfiguredBadge({ model }: { model: ModelChoice | null }): ReactNode {
  if (!useUnconfigured(model)) return null;
  return <Badge tone="warning">待配置</Badge>;
}
