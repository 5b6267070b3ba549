import { rewriteProse } from "./prose";

/** `$$…$$` or `\[…\]` with its lines to itself. */
const BLOCK =
  /^([ \t]*)(?:\$\$((?:(?!\$\$|\n\n)[\s\S])+)\$\$|\\\[((?:(?!\\[[\]]|\n\n)[\s\S]|(?<=\\)\\\[)+)\\\])[ \t]*$/gm;

const INLINE = new RegExp(
  [
    // Already as the parser wants it, or an escaped dollar.
    /\$\$[^$\n]+\$\$|\$\$|\\\$/,
    /\\\((.{1,500}?)\\\)/,
    // Without an operator, `\[1\]` is only a pair of escaped brackets.
    /\\\[(?=[^\]\n]{0,500}[=^_+]|\s*\\[a-z])(.{1,500}?)\\\]/,
    // Pandoc's rule keeps prices as text: no space inside either dollar, and no digit after.
    /(?<![A-Za-z\d])\$(?=[^\s$])([^$\n]+)(?<=\S)\$(?![A-Za-z\d])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Chinese puts no spaces around prices, and a formula has Chinese only inside a command. */
function isProse(tex: string): boolean {
  return /[\p{Script=Han}，。；、]/u.test(tex) && !tex.includes("\\");
}

function block(_: string, indent: string, dollars?: string, brackets?: string): string {
  const lines = ["$$", ...(dollars ?? brackets ?? "").trim().split("\n"), "$$"];
  return lines.map((line) => indent + line.trim()).join("\n");
}

function inline(whole: string, round?: string, square?: string, dollars?: string): string {
  const tex = round ?? square ?? (dollars && !isProse(dollars) ? dollars : undefined);
  return tex === undefined ? whole : `$$${tex}$$`;
}

/** Models mark formulas in four ways. This turns them all into `$$`, and leaves prices alone. */
export function normaliseMaths(source: string): string {
  return rewriteProse(source, (prose) => prose.replace(BLOCK, block).replace(INLINE, inline));
}
