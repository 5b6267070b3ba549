import type { ReactNode } from "react";

export function PageHeader({ title }: { title: string }): ReactNode {
  return (
    <header className="flex h-14 shrink-0 items-center px-6">
      <h1 className="truncate font-medium">{title}</h1>
    </header>
  );
}
