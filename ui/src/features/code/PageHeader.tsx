import type { ReactNode } from "react";

/** `children` go on the right, short of the logo in the window's corner. */
export function PageHeader({
  title,
  children,
}: {
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="flex h-14 shrink-0 items-center gap-2 pr-14 pl-6">
      <h1 className="flex-1 truncate font-medium">{title}</h1>
      {children}
    </header>
  );
}
