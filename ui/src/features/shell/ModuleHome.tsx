import { LayoutGrid } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Logo, Tooltip } from "../../design";
import type { Module } from "../../host";
import { moduleNames } from "./modules";

/** The top of a sidebar: names the module, if it has one, and leads back to the launcher. */
export function ModuleHome({ module }: { module?: Module }): ReactNode {
  const product = module ? moduleNames[module].product : "Makelore";
  return (
    <Tooltip content="返回首页" side="right">
      {/* "~" leaves the workspace's nested router. */}
      <Link
        href="~/"
        aria-label={`${product}，返回首页`}
        draggable={false}
        className="group flex h-10 w-full shrink-0 cursor-default select-none items-center gap-2.5 rounded-lg px-2 -outline-offset-2 transition-colors hover:bg-hover"
      >
        <Logo />
        <span className="flex-1 truncate font-semibold tracking-tight">{product}</span>
        <LayoutGrid className="size-4 text-ink-faint transition-colors group-hover:text-ink-soft" />
      </Link>
    </Tooltip>
  );
}
