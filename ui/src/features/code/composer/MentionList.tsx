import { FileText } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { HostError } from "../../../host";

export const MENTIONS_ID = "code-mentions";

export function optionId(index: number): string {
  return `${MENTIONS_ID}-${index}`;
}

const boxStyle =
  "absolute bottom-full left-0 z-1 mb-2 w-full max-w-md rounded-xl border bg-canvas text-sm shadow-popup";

type MentionListProps = {
  paths: string[];
  active: number;
  error: HostError | null;
  onPick: (path: string) => void;
};

/** The files that `@` offers. The focus stays in the text field, which handles the keys. */
export function MentionList({ paths, active, error, onPick }: MentionListProps): ReactNode {
  useEffect(() => {
    document.getElementById(optionId(active))?.scrollIntoView({ block: "nearest" });
  }, [active]);

  if (paths.length === 0) {
    return (
      <p role="status" className={`${boxStyle} px-3 py-2.5 text-ink-muted`}>
        {error?.message ?? "项目里没有匹配的文件"}
      </p>
    );
  }
  return (
    <div
      id={MENTIONS_ID}
      role="listbox"
      aria-label="项目文件"
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
      className={`${boxStyle} max-h-64 scroll-py-1 overflow-y-auto p-1`}
    >
      {paths.map((path, index) => {
        const cut = path.lastIndexOf("/") + 1;
        return (
          <button
            key={path}
            id={optionId(index)}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => onPick(path)}
            className="flex h-8 w-full items-center gap-2 rounded-lg px-2 hover:bg-surface aria-selected:bg-hover"
          >
            <FileText className="text-ink-muted" />
            <span className="max-w-3/4 shrink-0 truncate">{path.slice(cut)}</span>{" "}
            <span className="truncate font-mono text-ink-muted text-xs">{path.slice(0, cut)}</span>
          </button>
        );
      })}
    </div>
  );
}
