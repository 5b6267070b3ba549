import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Tooltip } from "../../design";
import { formatPoints, periodNames } from "../../services";
import { useBalance } from "./useBalance";

const NEARLY_GONE = 0.1;

/** What is left of a capped allowance, as of the end of the last answer. */
export function Points({ busy }: { busy: boolean }): ReactNode {
  const balance = useBalance(!busy).data;
  if (!balance || balance.remaining === null) return null;
  const { period, used, remaining } = balance;
  const low = remaining <= (used + remaining) * NEARLY_GONE;
  return (
    <Tooltip content={`${periodNames[period]}已用 ${formatPoints(used)} 设计点`}>
      <span
        className={clsx(
          "cursor-default whitespace-nowrap px-1.5 text-xs tabular-nums",
          low ? "text-warning" : "text-ink-muted",
        )}
      >
        剩余 {formatPoints(remaining)} 点
      </span>
    </Tooltip>
  );
}
