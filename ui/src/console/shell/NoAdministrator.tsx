import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { CopyButton, Notice } from "../../design";
import { aboutQuery } from "../client";

/** In two halves, so that no line ends inside a flag. */
const COMMAND = ["works-square user add 王老师", "--role admin --data-dir ./data"];

/** No route creates the first account, so until then no password would work. */
export function NoAdministrator(): ReactNode {
  const { data } = useQuery(aboutQuery);
  if (data?.hasAdministrator !== false) return null;
  return (
    <Notice tone="warning">
      <p>这台服务器还没有管理员。请在它的终端里创建一个，再回来登录：</p>
      <div className="my-2 flex items-center gap-1 rounded-md bg-canvas py-1.5 pr-1 pl-2.5">
        <code className="flex-1 font-mono text-xs *:inline-block">
          <span>{COMMAND[0]}</span> <span>{COMMAND[1]}</span>
        </code>
        <CopyButton text={COMMAND.join(" ")} label="复制命令" />
      </div>
      <p>换成你的名字和启动时的数据文件夹。</p>
    </Notice>
  );
}
