// Places cards in layers, with room of its own for every link's label.

import dagre from "@dagrejs/dagre";
import { relationName } from "../names";

export const CARD = { width: 168, height: 52 };
const GAP = 16;
const LABEL = { character: 12, padding: 12, height: 20 };

export type Point = { x: number; y: number };
type Size = { width: number; height: number };
type Link = { from: string; to: string; relation: string };

export type Route = { from: string; to: string; label: string; labelAt: Point; points: Point[] };

/** `corners` are the top left ones, in reading order. */
export type Layout = Size & { corners: Map<string, Point>; routes: Route[] };

/** One line for all that one card says of another. */
function bundle(ids: string[], links: Link[]): Pick<Route, "from" | "to" | "label">[] {
  const pairs = new Map<string, { from: string; to: string; names: Set<string> }>();
  for (const { from, to, relation } of links) {
    if (from === to || !ids.includes(from) || !ids.includes(to)) continue;
    const key = JSON.stringify([from, to]);
    const pair = pairs.get(key) ?? { from, to, names: new Set() };
    pair.names.add(relationName(relation));
    pairs.set(key, pair);
  }
  return [...pairs.values()].map(({ from, to, names }) => ({
    from,
    to,
    label: [...names].join("、"),
  }));
}

function arrange(ids: string[], links: Link[], rankdir: "LR" | "TB", room: Size): Layout {
  const lines = bundle(ids, links);
  const linked = ids.filter((id) => lines.some(({ from, to }) => id === from || id === to));
  // Dagre keeps its nodes in plain objects, where an id such as "constructor" is taken.
  const name = (id: string) => `n${ids.indexOf(id)}`;
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir, nodesep: GAP, edgesep: GAP, ranksep: 44 });
  for (const id of linked) graph.setNode(name(id), { ...CARD });
  for (const { from, to, label } of lines) {
    const width = label.length * LABEL.character + LABEL.padding;
    graph.setEdge(name(from), name(to), { width, height: LABEL.height, labelpos: "c" });
  }
  if (linked.length > 0) dagre.layout(graph);
  let { width = 0, height = 0 } = graph.graph();

  const placed = linked.map((id): [string, Point] => {
    const { x, y } = graph.node(name(id));
    return [id, { x: x - CARD.width / 2, y: y - CARD.height / 2 }];
  });
  placed.sort(([, a], [, b]) =>
    rankdir === "LR" ? a.x - b.x || a.y - b.y : a.y - b.y || a.x - b.x,
  );

  // Dagre would put every card without links into the first layer, and make it endless.
  const columns = Math.max(1, Math.floor(Math.max(width, room.width) / (CARD.width + GAP)));
  const top = height && height + 2 * GAP;
  for (const [index, id] of ids.filter((id) => !linked.includes(id)).entries()) {
    const x = (index % columns) * (CARD.width + GAP);
    const y = top + Math.floor(index / columns) * (CARD.height + GAP);
    placed.push([id, { x, y }]);
    width = Math.max(width, x + CARD.width);
    height = y + CARD.height;
  }

  const routes = lines.map((line) => {
    const { x, y, points } = graph.edge(name(line.from), name(line.to));
    return { ...line, labelAt: { x, y }, points };
  });
  return { width, height, corners: new Map(placed), routes };
}

/** Across or downwards, whichever can be shown larger in `room`. */
export function layOut(ids: string[], links: Link[], room: Size): Layout {
  const [across, down] = [arrange(ids, links, "LR", room), arrange(ids, links, "TB", room)];
  const scale = ({ width, height }: Size) => Math.min(1, room.width / width, room.height / height);
  return scale(down) > scale(across) ? down : across;
}

/** An SVG path along `points`, with its corners rounded. */
export function pathThrough(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x},${y}`;
  const between = (a: Point, b: Point) => at({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before) return `M${at(point)}`;
      return after
        ? `L${between(before, point)}Q${at(point)} ${between(point, after)}`
        : `L${at(point)}`;
    })
    .join("");
}
