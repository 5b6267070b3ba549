// What the plugins page shows is all in its address, so that links and going back work.

import { matchesSearch } from "../../../design";
import type { Plugin } from "../../../host";
import { paths } from "../navigation/paths";
import { slugOf } from "./standing";

export const filters = [
  { value: "all", label: "全部" },
  { value: "official", label: "官方" },
  { value: "local", label: "本机" },
  { value: "mine", label: "我的" },
  { value: "project", label: "本项目" },
] as const;

export type Filter = (typeof filters)[number]["value"];

/** `plugin` is the open one. An empty string stands for none. */
export type Place = { filter: Filter; query: string; plugin: string };

const START: Place = { filter: "all", query: "", plugin: "" };

export function placeOf(search: string): Place {
  const given = new URLSearchParams(search);
  return {
    filter: filters.find(({ value }) => value === given.get("filter"))?.value ?? START.filter,
    query: given.get("query")?.trim() ?? "",
    plugin: given.get("plugin") ?? "",
  };
}

export function addressOf(place: Place): string {
  const chosen = Object.entries(place).filter(
    ([key, value]) => value !== START[key as keyof Place],
  );
  const search = new URLSearchParams(chosen).toString();
  return paths.plugins + (search && `?${search}`);
}

function passes(plugin: Plugin, filter: Filter): boolean {
  switch (filter) {
    case "all":
      return true;
    case "official":
    case "local":
      return plugin.source === filter;
    case "mine":
      if (plugin.source === "official") return plugin.inLibrary || plugin.installed !== null;
      return plugin.source === "local";
    case "project":
      if (plugin.source === "official") return plugin.enabled || plugin.agentIds.length > 0;
      return plugin.source === "retained";
  }
}

function wordsOf({ id, name, summary, skills }: Plugin): string {
  return [slugOf(id), name, summary, ...skills.map((skill) => skill.name)].join("\n");
}

export function shownAt({ filter, query }: Place, plugins: Plugin[]): Plugin[] {
  return plugins.filter(
    (plugin) => passes(plugin, filter) && matchesSearch(wordsOf(plugin), query),
  );
}
