// Numbered, coloured lines of a file or of a diff. It is only ever text: nothing in it runs.

import { clsx } from "clsx";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "../design";
import { useHighlighted } from "../markdown/highlight";
import { languageOf } from "../markdown/languages";
import { extensionOf } from "./names";

const PAGE = 1000;
/** A minified file is one endless line, which would take seconds to lay out. */
const MAX_LINE = 2000;

const looks = {
  same: { sign: "", style: "" },
  added: { sign: "+", style: "bg-success-soft text-success" },
  removed: { sign: "−", style: "bg-danger-soft text-danger" },
};

/** `numbers` has one entry for each column of line numbers. `kind` makes it a line of a diff. */
export type SourceLine = { numbers: (number | null)[]; text: string; kind?: keyof typeof looks };

function clip(text: string): string {
  return text.length > MAX_LINE
    ? `${text.slice(0, MAX_LINE)}…（这一行太长，后面的没有显示）`
    : text;
}

export function Source({ path, lines }: { path: string; lines: SourceLine[] }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const shown = lines.slice(0, limit);
  const code = shown.map(({ text }) => `${clip(text)}\n`).join("");
  const coloured = useHighlighted(code, languageOf(extensionOf(path))).lines;
  return (
    <div className="font-mono text-xs leading-5 [tab-size:4]">
      {shown.map(({ numbers, text, kind }, index) => (
        <div key={numbers.join()} className={clsx("flex", kind && looks[kind].style)}>
          <span aria-hidden className="shrink-0 select-none whitespace-pre text-ink-muted">
            {numbers.map((number) => String(number ?? "").padStart(kind ? 6 : 4)).join("")}
          </span>
          <span className={clsx("shrink-0 select-none text-center", kind ? "w-7" : "w-3")}>
            {kind && looks[kind].sign}
          </span>
          <code className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap pr-3 text-ink">
            {coloured[index]?.map(({ offset, color, content }) => (
              <span key={offset} style={{ color }}>
                {content}
              </span>
            )) ?? clip(text)}
          </code>
        </div>
      ))}
      {limit < lines.length && (
        <Button size="sm" className="m-3 font-sans" onClick={() => setLimit(limit + PAGE)}>
          继续显示（还有 {lines.length - limit} 行）
        </Button>
      )}
    </div>
  );
}

export function SourceText({ path, text }: { path: string; text: string }): ReactNode {
  const lines = useMemo(
    () =>
      text
        .replace(/\r?\n$/, "")
        .split(/\r\n?|\n/)
        .map((line, index) => ({ numbers: [index + 1], text: line })),
    [text],
  );
  return (
    <div className="py-2">
      <Source path={path} lines={lines} />
    </div>
  );
}
