import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { LessonLevel } from "../../host";

export const levels: readonly LessonLevel[] = ["beginner", "intermediate", "advanced"];

export const levelNames: Record<LessonLevel, string> = {
  beginner: "入门",
  intermediate: "进阶",
  advanced: "挑战",
};

const tones: Record<LessonLevel, string> = {
  beginner: "bg-success-soft text-success",
  intermediate: "bg-brand-soft text-brand",
  advanced: "bg-spark-soft text-spark-ink",
};

const BARS = ["h-1", "h-1.75", "h-2.5"];

export function Level({ level }: { level: LessonLevel }): ReactNode {
  return (
    <span
      className={clsx(
        "flex h-6 shrink-0 items-center gap-1.5 rounded-full px-2.5 font-medium text-xs",
        tones[level],
      )}
    >
      <span className="flex items-end gap-px">
        {BARS.map((height, step) => (
          <span
            key={height}
            className={clsx(
              "w-0.75 rounded-full bg-current",
              height,
              step > levels.indexOf(level) && "opacity-25",
            )}
          />
        ))}
      </span>
      {levelNames[level]}
    </span>
  );
}
