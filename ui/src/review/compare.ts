import { structuredPatch } from "diff";
import { numbered } from "../source/numbering";
import type { SourceLine } from "../source/Source";

/** The time grows with its square, and the page waits meanwhile. */
const MOST_CHANGED_LINES = 2000;

/** The changed lines, in runs with their neighbours. `null` if there are too many to compare. */
export function compare(before: string, after: string): SourceLine[][] | null {
  const whole = (text: string) => text.replace(/\r\n?/g, "\n").replace(/([^\n])$/, "$1\n");
  const patch = structuredPatch("", "", whole(before), whole(after), undefined, undefined, {
    context: 3,
    maxEditLength: MOST_CHANGED_LINES,
  });
  if (!patch) return null;
  return patch.hunks.map(({ oldStart, newStart, lines }) =>
    numbered({
      oldStart,
      newStart,
      lines: lines.map((line) => ({
        kind: line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "same",
        text: line.slice(1),
      })),
    }),
  );
}
