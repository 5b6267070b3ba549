import type { ReactNode } from "react";
import { CopyButton, Notice } from "../../design";
import { serverRoot } from "../client";
import { isLocalOnly, typedAddress } from "./address";

export const HOW_TO_LOG_IN =
  "学生打开 Makelore，依次点“登录”“更换服务器”，填入这个地址，再输入自己的用户名和密码。";

const LOCAL_ONLY =
  "这个地址只在这台电脑上有效，学生连不上。要给全班用，请运行 works-square serve --data-dir ./data --listen 0.0.0.0:8600，再用它显示的地址打开管理台。";

export function ServerAddress(): ReactNode {
  const address = typedAddress(serverRoot);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex w-fit max-w-full items-center gap-3 rounded-lg border bg-surface py-1.5 pr-1.5 pl-3.5">
        <output aria-label="服务器地址" className="wrap-anywhere select-all font-mono text-lg">
          {address}
        </output>
        <CopyButton text={address} label="复制地址" />
      </div>
      {isLocalOnly(serverRoot) && <Notice tone="warning">{LOCAL_ONLY}</Notice>}
    </div>
  );
}
