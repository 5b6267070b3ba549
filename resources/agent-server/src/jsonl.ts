// JSON lines, for the pipe to the host and for history files.

import type { Readable } from "node:stream";

const SURROGATE_ESCAPE = /\\ud[89a-f]/;

/** Half a surrogate pair is legal in JavaScript's JSON, but would cost the host the whole line. */
export function toLine(value: object): string {
  const json = JSON.stringify(value);
  if (!SURROGATE_ESCAPE.test(json)) return `${json}\n`;
  return `${JSON.stringify(value, (_key, field) => (typeof field === "string" ? field.toWellFormed() : field))}\n`;
}

export function parseLine(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Splits on LF alone: `readline` also splits on U+2028, which JSON leaves unescaped. */
export async function* readLines(input: Readable): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of input.setEncoding("utf8") as AsyncIterable<string>) {
    const [first = "", ...rest] = chunk.split("\n");
    unfinished += first;
    for (const next of rest) {
      yield unfinished;
      unfinished = next;
    }
  }
  if (unfinished) yield unfinished;
}
