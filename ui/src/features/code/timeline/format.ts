import { formatDuration } from "../../../design";
import { clip } from "../../../markdown/fold";
import type { Turn } from "../conversation/turns";

/** More than one line can show, and little enough to lay out for every token. */
const PREVIEW_LENGTH = 200;

/** The end of the last line that is not blank. */
export function lastLine(text: string): string {
  const tail = text.trimEnd().slice(-PREVIEW_LENGTH);
  const start = Math.max(tail.lastIndexOf("\n"), tail.lastIndexOf("\r")) + 1;
  return tail
    .slice(start)
    .replace(/^[\uDC00-\uDFFF]/, "")
    .trim();
}

/** The start of the first line that is not blank. */
export function firstLine(text: string): string {
  return clip(text.trimStart(), PREVIEW_LENGTH).split(/[\r\n]/, 1)[0] ?? "";
}

/** One line cannot show Markdown, so its commonest marks are left out. */
export function withoutMarks(line: string): string {
  return line.replace(/^(#+|[-*>]) |\*\*|`/g, "");
}

/** What a finished turn took: its time, or its number of steps when the history has no times. */
export function effort({ startedAt, endedAt, process, user }: Turn): string {
  if (user !== null && startedAt > 0 && endedAt > startedAt) {
    return `用时 ${formatDuration(endedAt - startedAt)}`;
  }
  return process.length > 0 ? `${process.length} 个步骤` : "";
}

/** Where a link really leads, whatever its title claims. */
export function siteOf(url: string): string {
  try {
    return new URL(url).hostname.replace(/^www\./, "");
  } catch {
    return "";
  }
}
