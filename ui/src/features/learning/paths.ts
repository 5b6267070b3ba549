// Addresses within Learning. A project's carries the catalog's filters, for the way back.

import type { LessonLevel } from "../../host";
import { modulePath } from "../shell";
import { levels } from "./levels";

export type Filters = { query: string; level: LessonLevel | null; tag: string };

export const unfiltered: Filters = { query: "", level: null, tag: "" };

export function filtersOf(parameters: URLSearchParams): Filters {
  return {
    query: parameters.get("query")?.trim() ?? "",
    level: levels.find((level) => level === parameters.get("level")) ?? null,
    tag: parameters.get("tag") ?? "",
  };
}

function searchOf(filters: Filters): string {
  const chosen = Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return chosen.length > 0 ? `?${new URLSearchParams(chosen)}` : "";
}

const home = `~${modulePath("learning")}`;

export const paths = {
  catalog: (filters = unfiltered) => home + searchOf(filters),
  lesson: (id: string, filters = unfiltered) => `${home}/projects/${id}${searchOf(filters)}`,
};
