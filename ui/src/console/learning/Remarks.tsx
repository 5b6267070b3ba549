import type { ReactNode } from "react";
import { ErrorNotice, Fold, keyboardScroll, Notice } from "../../design";
import type { HostError } from "../../host";
import { LEVELS } from "./names";
import { LABELS, type Words } from "./words";

type RemarksProps = { error: HostError | null; theirs: Partial<Words>; warnings: string[] };

/** The form may have been scrolled. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** What the server has to say about a project that is being edited. */
export function Remarks({ error, theirs, warnings }: RemarksProps): ReactNode {
  const texts = Object.entries({ ...theirs, ...(theirs.level && { level: LEVELS[theirs.level] }) });
  return (
    <>
      {error && (
        <div ref={reveal}>
          <ErrorNotice error={error} />
        </div>
      )}
      {texts.length > 0 && (
        <Notice tone="warning">
          <p>下面几项你们都改了。再保存会以你的为准，需要的话先把对方写的复制过来。</p>
          {texts.map(([name, text]) => (
            <Fold
              key={name}
              label={`对方写的${LABELS[name as keyof Words]}`}
              open={name !== "readme"}
            >
              <p
                ref={keyboardScroll}
                className="my-1 max-h-48 overflow-y-auto -outline-offset-2 whitespace-pre-wrap rounded-md bg-canvas px-2 py-1"
              >
                {text || "（空）"}
              </p>
            </Fold>
          ))}
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warning">
          <ul
            ref={keyboardScroll}
            aria-label="提醒"
            className="flex max-h-24 flex-col gap-1 overflow-y-auto -outline-offset-2"
          >
            {[...new Set(warnings)].map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
