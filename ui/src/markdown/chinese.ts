// What Markdown needs, beyond Streamdown's CJK plug-in, to read Chinese as it was meant.

import { cjk } from "@streamdown/cjk";
import type { CjkPlugin } from "streamdown/core";

/** A lone tilde marks a range, as in 3~5 天, and never strikes text out. */
export const chinese: CjkPlugin = {
  ...cjk,
  singleTilde: false,
  remarkPluginsAfter: cjk.remarkPluginsAfter.map((plugin) =>
    typeof plugin === "function" ? [plugin, { singleTilde: false }] : plugin,
  ),
};

/**
 * Closes bold that is still being streamed. It replaces Streamdown's own repair, which takes the
 * opening marker of `含**「重点」**内容` for plain text and then the closing one for an opening.
 */
export function closeBold(text: string): string {
  const insideFence = (text.match(/^ *(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  const line = text.slice(text.lastIndexOf("\n") + 1).replace(/`[^`]*`/g, "`");
  const parts = line.split("**");
  const unclosed = parts.length % 2 === 0 && /^\S/.test(parts.at(-1) ?? "");
  return unclosed && !insideFence ? `${text.trimEnd()}**` : text;
}
