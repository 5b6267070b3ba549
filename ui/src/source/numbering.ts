import type { Commands } from "../host";
import type { SourceLine } from "./Source";

export type Hunk = Extract<Commands["changes.diff"]["result"], { kind: "text" }>["hunks"][number];

/** Gives each line its number before the change and after it, where it has one. */
export function numbered({ oldStart, newStart, lines }: Hunk): SourceLine[] {
  let [before, after] = [oldStart, newStart];
  return lines.map(({ kind, text }) => ({
    kind,
    text: text.replace(/[\r\n]/g, ""),
    numbers: [kind === "added" ? null : before++, kind === "removed" ? null : after++],
  }));
}
