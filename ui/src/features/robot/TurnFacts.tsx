import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Badge } from "../../design";
import type { RobotTurn } from "../../host";
import { Trouble } from "../services";
import { formatWait, stagesOf } from "./timings";

function Timings({ timings }: Pick<RobotTurn, "timings">): ReactNode {
  const stages = stagesOf(timings);
  if (stages.length === 0) return null;
  return (
    <figure
      aria-label="用时"
      className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-ink-muted text-xs tabular-nums"
    >
      <span aria-hidden className="flex h-1.5 w-20 gap-px overflow-hidden rounded-full">
        {stages.map(({ label, ms, colour }) => (
          <span key={label} style={{ flexGrow: ms + 1 }} className={clsx("min-w-0.5", colour)} />
        ))}
      </span>
      {timings.firstAudioMs !== null && <span>{formatWait(timings.firstAudioMs)}后开口</span>}
      <span className="flex flex-wrap gap-x-2.5">
        {stages.map(({ label, ms, colour }) => (
          <span key={label} className="flex items-center gap-1">
            <span className={clsx("size-1.5 rounded-full", colour)} />
            {label} {formatWait(ms)}
          </span>
        ))}
      </span>
    </figure>
  );
}

/** What happened in a turn besides its words. */
export function TurnFacts({ turn }: { turn: RobotTurn }): ReactNode {
  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {[...new Set(turn.tools)].map((tool) => (
          <Badge key={tool} tone="brand">
            {tool}
          </Badge>
        ))}
        {turn.interrupted && <Badge>被打断</Badge>}
      </div>
      {turn.problem && <Trouble tone="warning" problem={turn.problem} />}
      <Timings timings={turn.timings} />
    </>
  );
}
