import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "../design";
import { clip } from "./fold";

const PAGE = 20_000;

type LongTextProps = {
  text: string;
  /** How many characters show before the fold. */
  initial?: number;
  className?: string;
  /** Draws the visible part; by default it is shown as it is. */
  render?: (visible: string) => ReactNode;
};

/** Plain text of any length, revealed a page at a time. */
export function LongText({ text, initial = PAGE, className, render }: LongTextProps): ReactNode {
  const [limit, setLimit] = useState(initial);
  const visible = clip(text, limit);
  const hidden = text.length - visible.length;
  return (
    <>
      <div className={clsx("wrap-anywhere whitespace-pre-wrap", className)}>
        {render ? render(visible) : visible}
      </div>
      {hidden > 0 && (
        <div className="mt-2 flex items-center gap-2 font-sans text-ink-muted text-sm">
          内容很长，还有 {hidden.toLocaleString("zh-CN")} 字已折叠
          <Button size="sm" onClick={() => setLimit(limit + PAGE)}>
            {hidden > PAGE ? "再展开一些" : "展开"}
          </Button>
        </div>
      )}
    </>
  );
}
