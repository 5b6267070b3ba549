import type { ReactNode } from "react";
import { Notice } from "../../design";

export function InsecureNotice(): ReactNode {
  return (
    <Notice tone="warning">
      连接没有加密（HTTP），同一网络里的人可能看到你的密码和问答。请只在信得过的校园网里使用。
    </Notice>
  );
}
