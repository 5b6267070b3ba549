import type { ReactNode } from "react";
import { Logo } from "../../design";

/** The top of the login page's card. */
export function Heading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div>
      <h1 className="flex items-center gap-2.5 font-semibold text-xl">
        <Logo className="size-7" />
        {title}
      </h1>
      {children && <p className="mt-2.5 text-ink-muted text-sm">{children}</p>}
    </div>
  );
}
