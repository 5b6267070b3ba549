// What the memory page shows is all in its address, so that links and going back work.

import { paths } from "../navigation/paths";

const VIEWS = ["cards", "graph", "preview", "problems"] as const;
const SHELVES = ["all", "candidates", "stale", "retired"] as const;

export type View = (typeof VIEWS)[number];
export type Shelf = (typeof SHELVES)[number];

/** `card` is the open one, or the graph's centre. An empty string stands for none. */
export type Place = { view: View; shelf: Shelf; query: string; kind: string; card: string };

const START: Place = { view: "cards", shelf: "all", query: "", kind: "", card: "" };

export function placeOf(search: string): Place {
  const given = new URLSearchParams(search);
  return {
    view: VIEWS.find((view) => view === given.get("view")) ?? START.view,
    shelf: SHELVES.find((shelf) => shelf === given.get("shelf")) ?? START.shelf,
    query: given.get("query") ?? "",
    kind: given.get("kind") ?? "",
    card: given.get("card") ?? "",
  };
}

export function addressOf(projectId: string, place: Partial<Place>): string {
  const chosen = Object.entries(place).filter(
    ([key, value]) => value !== START[key as keyof Place],
  );
  const search = new URLSearchParams(chosen).toString();
  return paths.memory(projectId) + (search && `?${search}`);
}
