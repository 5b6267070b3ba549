/** Parsing can take time quadratic in these, so one runaway reply could freeze the window. */
const MAX_PARSED = 24_000;
const MAX_LINE = 3_000;

/** Splits off whole lines that are safe to parse. `rest` is empty for any ordinary message. */
export function splitForParsing(text: string): { head: string; rest: string } {
  let end = 0;
  while (end < text.length) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (next > MAX_PARSED || next - end > MAX_LINE) break;
    end = next;
  }
  return { head: text.slice(0, end), rest: text.slice(end) };
}

/** The first `length` UTF-16 units, less one if that would cut a character in half. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}
