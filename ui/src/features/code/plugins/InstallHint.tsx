import type { ReactNode } from "react";
import { CopyButton } from "../../../design";

const OPENING = "帮我安装这个插件：";

/** The page installs no package itself, so it says how that is done. */
export function InstallHint(): ReactNode {
  return (
    <section aria-label="安装本机插件" className="rounded-xl bg-surface p-4 text-sm">
      <h2 className="font-medium">想装别处的技能或 Pi 扩展？</h2>
      <p className="mt-0.5 text-ink-muted">
        本机插件只能在对话里请智能体安装，由你确认；装好后对这台电脑上的所有对话生效。可以这样说：
      </p>
      <div className="mt-2.5 flex items-center gap-2 rounded-lg border bg-canvas py-1 pr-1 pl-3">
        <p className="flex-1">
          {OPENING}
          <span className="text-ink-muted">npm 包名、Git 地址，或文件夹的完整路径</span>
        </p>
        <CopyButton text={OPENING} label="复制这句话的开头" />
      </div>
    </section>
  );
}
