import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";

export function NewTabLink({ url, children }: { url: string; children: ReactNode }): ReactNode {
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      className="link inline-flex items-center text-sm"
    >
      {children}
      <ArrowUpRight />
    </a>
  );
}
