import { memo, type ReactNode } from "react";
import type { ThemedToken } from "shiki/core";
import { useIsCodeFenceIncomplete } from "streamdown/core";
import { CopyButton, keyboardScroll } from "../design";
import { useHighlighted } from "./highlight";
import { languageOf } from "./languages";

const Line = memo(function Line({ tokens }: { tokens: ThemedToken[] }): ReactNode {
  return (
    <>
      {tokens.map(({ offset, color, content }) => (
        <span key={offset} style={{ color }}>
          {content}
        </span>
      ))}
      {"\n"}
    </>
  );
});

export function CodeBlock({ code, tag }: { code: string; tag: string }): ReactNode {
  // While the fence is open, its last line is still being written.
  const settled = useIsCodeFenceIncomplete()
    ? code.slice(0, code.slice(0, -1).lastIndexOf("\n") + 1)
    : code;
  const { source, lines } = useHighlighted(settled, languageOf(tag));
  return (
    <div className="overflow-hidden rounded-xl border bg-surface">
      <div className="flex items-center justify-between pt-1 pr-1 pl-3.5 text-ink-muted text-xs">
        <span className="truncate">{tag || "文本"}</span>
        <CopyButton text={code.trimEnd()} label="复制代码" />
      </div>
      <pre
        ref={keyboardScroll}
        // Drawing in software, WebKit adds no scrollbar when a panel narrows the block.
        className="overflow-x-auto in-data-software:overflow-x-scroll px-3.5 pt-0.5 in-data-software:pb-1 pb-3 font-mono text-sm -outline-offset-2"
      >
        <code>
          {lines.map((tokens, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number.
            <Line key={index} tokens={tokens} />
          ))}
          {code.slice(source.length)}
        </code>
      </pre>
    </div>
  );
}
