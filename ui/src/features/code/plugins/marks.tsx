import { clsx } from "clsx";
import { Database, Laptop, Puzzle, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { Plugin } from "../../../host";
import { standingOf } from "./standing";

const looks = {
  official: { icon: Puzzle, colours: "bg-brand-soft text-brand" },
  local: { icon: Laptop, colours: "bg-spark-soft text-spark-ink" },
  retained: { icon: Unplug, colours: "bg-hover text-ink-muted" },
};

export function PluginIcon({ plugin }: { plugin: Plugin }): ReactNode {
  const { icon, colours } = looks[plugin.source];
  const Icon = plugin.source === "official" && plugin.hasData ? Database : icon;
  return (
    <span className={clsx("grid size-9 shrink-0 place-items-center rounded-lg text-lg", colours)}>
      <Icon />
    </span>
  );
}

const dots = {
  idle: "bg-line-strong",
  pending: "bg-spark",
  working: "bg-success",
  trouble: "bg-warning",
};

export function StandingMark({ plugin }: { plugin: Plugin }): ReactNode {
  const { text, tone } = standingOf(plugin);
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5 text-ink-muted text-sm">
      <span className={clsx("size-1.5 rounded-full", dots[tone])} />
      {text}
    </span>
  );
}
