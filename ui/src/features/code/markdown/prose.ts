/** A fenced block, closed or still being written, or a span of inline code. */
const CODE =
  /^[ \t>]*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^[ \t>]*\1|(?![\s\S]))|(?<!`)(`+)(?!`).+?(?<!`)\2(?!`)/gm;

/** Rewrites Markdown source, leaving its code as it is. */
export function rewriteProse(source: string, rewrite: (prose: string) => string): string {
  let result = "";
  let end = 0;
  for (const { 0: code, index } of source.matchAll(CODE)) {
    result += rewrite(source.slice(end, index)) + code;
    end = index + code.length;
  }
  return result + rewrite(source.slice(end));
}
