import type { Lesson } from "../../host";

/** The README without the title and summary that it starts with, which the page has just said. */
export function withoutOpening(
  markdown: string,
  { title, summary }: Pick<Lesson, "title" | "summary">,
): string {
  const heading = /^\s*# +(.*)(?:\r?\n|$)/.exec(markdown);
  if (heading?.[1]?.trim() !== title) return markdown;
  const rest = markdown.slice(heading[0].length);
  const paragraph = /^\s*(\S.*)(?:\r?\n[ \t]*\r?\n|\s*$)/.exec(rest);
  return paragraph?.[1] && summary.startsWith(paragraph[1].trim())
    ? rest.slice(paragraph[0].length)
    : rest;
}
