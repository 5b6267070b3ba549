import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../../../design";
import type { Plugin } from "../../../host";
import { PluginIcon, StandingMark } from "./marks";
import { addressOf, type Place } from "./place";
import { hasUpdate, sourceNames } from "./standing";

export function PluginList({ plugins, place }: { plugins: Plugin[]; place: Place }): ReactNode {
  return (
    <ul aria-label="插件" className="@container divide-y overflow-hidden rounded-xl border">
      {plugins.map((plugin) => (
        <li key={plugin.id}>
          <Link
            href={addressOf({ ...place, plugin: plugin.id })}
            replace
            draggable={false}
            className="flex cursor-default items-center gap-3 rounded-xl p-3 -outline-offset-2 transition-colors not-focus-visible:rounded-none hover:bg-surface"
          >
            <PluginIcon plugin={plugin} />
            <span className="flex min-w-0 flex-1 @lg:flex-row flex-col @lg:items-center gap-x-6">
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-2">
                  <span className="truncate font-medium">{plugin.name}</span>
                  <Badge>{sourceNames[plugin.source]}</Badge>
                  {plugin.source === "official" && hasUpdate(plugin) && (
                    <Badge tone="brand">可更新</Badge>
                  )}
                </span>
                <span className="block truncate text-ink-muted text-sm">
                  {plugin.source === "retained"
                    ? "项目里记着它，但在服务器上找不到。"
                    : plugin.summary}
                </span>
              </span>
              <StandingMark plugin={plugin} />
            </span>
            <ChevronRight className="text-ink-faint" />
          </Link>
        </li>
      ))}
    </ul>
  );
}
