import type { ReactNode } from "react";
import { OutsideLink as Link, toast } from "../../design";
import { call } from "../../host";

export function openUrl(url: string): void {
  call("app.openUrl", { url }).catch(toast.error);
}

export function OutsideLink(props: { url: string; children: ReactNode }): ReactNode {
  return <Link {...props} onOpen={openUrl} />;
}
