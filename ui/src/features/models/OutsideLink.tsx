import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "../../design";
import { call } from "../../host";

/** Opens a page in the user's own browser. It has no `href`, so it can never load in our window. */
export function OutsideLink({ url, children }: { url: string; children: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      title={url}
      className="link inline-flex items-center"
      onClick={() => call("app.openUrl", { url }).catch(toast.error)}
    >
      {children}
      <ArrowUpRight />
    </button>
  );
}
