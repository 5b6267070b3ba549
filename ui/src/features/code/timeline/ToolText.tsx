import { clsx } from "clsx";
import type { ReactNode } from "react";
import { revealDirections } from "../../../design";
import { LongText } from "../../../markdown/LongText";

function colourChanges(text: string): ReactNode {
  return text.split("\n").map((line, index) => (
    <div
      // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number.
      key={index}
      className={clsx(
        "-mx-3 min-h-lh px-3",
        line.startsWith("+") && "bg-success-soft text-success",
        line.startsWith("-") && "bg-danger-soft text-danger",
      )}
    >
      {line}
    </div>
  ));
}

type ToolTextProps = {
  text: string;
  label?: string;
  /** Colours the lines that start with + or -. */
  diff?: boolean;
  /** Starts at its end, and stays there as the text grows. */
  fromEnd?: boolean;
  className?: string;
};

/** A tool's input or output, in a box of bounded height. */
export function ToolText(props: ToolTextProps): ReactNode {
  const { text, label, diff, fromEnd, className = "max-h-64" } = props;
  if (text.trim() === "") return null;
  return (
    <div
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit cannot scroll it by keyboard otherwise.
      tabIndex={0}
      className={clsx(
        "overflow-y-auto px-3 py-2 text-ink-soft text-xs -outline-offset-2",
        fromEnd && "flex flex-col-reverse",
        className,
      )}
    >
      <div>
        {label && <div className="mb-1 select-none text-ink-muted">{label}</div>}
        <LongText
          text={revealDirections(text.trimEnd())}
          className="font-mono"
          render={diff ? colourChanges : undefined}
        />
      </div>
    </div>
  );
}
