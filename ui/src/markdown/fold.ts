// Parsing can take time quadratic in any of these, so one runaway reply could freeze the window.
const MESSAGE = { length: 24_000, lines: 1_000 };
const MAX_LINE_LENGTH = 3_000;
const DEEPLY_NESTED = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){16}/;
/** Every row under such a header is padded to its width, however short the row is. */
const WIDE_TABLE = /^[ \t>|]*(?::?-+:?[ \t]*\|[ \t]*){24}/;

function isTame(line: string): boolean {
  return line.length <= MAX_LINE_LENGTH && !DEEPLY_NESTED.test(line) && !WIDE_TABLE.test(line);
}

/** Splits off whole lines that are safe to parse. `rest` is empty for any ordinary message. */
export function splitForParsing(text: string, most = MESSAGE): { head: string; rest: string } {
  let end = 0;
  for (let lines = 0; lines < most.lines && end < text.length; lines++) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (next > most.length || !isTame(text.slice(end, next))) break;
    end = next;
  }
  return { head: text.slice(0, end), rest: text.slice(end) };
}

/** The first `length` UTF-16 units, less one if that would cut a character in half. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}
