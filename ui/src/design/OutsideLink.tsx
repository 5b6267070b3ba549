import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";

type OutsideLinkProps = { url: string; onOpen: (url: string) => void; children: ReactNode };

/** Opens a page in the user's own browser. It has no `href`, so it can never load in our window. */
export function OutsideLink({ url, onOpen, children }: OutsideLinkProps): ReactNode {
  return (
    <button
      type="button"
      title={url}
      className="link inline-flex items-center"
      onClick={() => onOpen(url)}
    >
      {children}
      <ArrowUpRight />
    </button>
  );
}
