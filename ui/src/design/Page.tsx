import { clsx } from "clsx";
import type { ReactNode } from "react";
import { keyboardScroll } from "./keyboardScroll";
import type { SectionProps } from "./Section";

type PageProps = SectionProps & {
  /** For tables. */
  wide?: boolean;
};

/** A titled column that fills the content area of a workspace, and scrolls by itself. */
export function Page({ title, description, action, wide, children }: PageProps): ReactNode {
  return (
    <div
      ref={keyboardScroll}
      className="relative h-full min-w-0 flex-1 overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable]"
    >
      <div
        className={clsx(
          "mx-auto flex flex-col gap-7 py-10",
          wide ? "max-w-6xl px-10" : "max-w-3xl px-6",
        )}
      >
        <header className="flex items-center justify-between gap-4">
          <div className="min-w-0">
            <h1 className="font-semibold text-xl">{title}</h1>
            {description && <p className="wrap-anywhere mt-1 text-ink-muted">{description}</p>}
          </div>
          {action}
        </header>
        {children}
      </div>
    </div>
  );
}
