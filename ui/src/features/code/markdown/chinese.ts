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

/** Closes the unfinished bold of `含**「重`, which Streamdown's own repair does not see as bold. */
export function closeBoldAfterChinese(text: string): string {
  const insideFence = (text.match(/^ *(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  const line = text.slice(text.lastIndexOf("\n") + 1).replace(/`[^`]*`/g, "`");
  const unclosed = line.split("**").length % 2 === 0;
  if (insideFence || !unclosed || !/\p{Script=Han}\*\*[\p{P}\p{S}][^*]*$/u.test(line)) return text;
  return `${text.trimEnd()}**`;
}
