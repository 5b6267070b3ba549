import type { ReactNode } from "react";
import type { SectionProps } from "./Section";

/** A titled column that fills the content area of a workspace, and scrolls by itself. */
export function Page({ title, description, action, children }: SectionProps): ReactNode {
  return (
    <div className="relative h-full min-w-0 flex-1 overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto flex max-w-3xl flex-col gap-7 px-6 py-10">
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
