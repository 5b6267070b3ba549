import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  useReactFlow,
} from "@xyflow/react";
import { clsx } from "clsx";
import { createContext, type ReactNode, use } from "react";
import type { MemoryHit } from "../../../../host";
import { KindIcon, Standing } from "../marks";
import { kindOf } from "../names";
import { CARD, pathThrough, type Route } from "./layout";

export type CardNode = Node<{ card: MemoryHit }, "card">;
export type LinkEdge = Edge<{ route: Route }, "link">;

type Selection = { id: string | undefined; neighbours: Set<string>; select: (id: string) => void };

export const Selected = createContext<Selection>({
  id: undefined,
  neighbours: new Set(),
  select() {},
});

function Card({
  data: { card },
  positionAbsoluteX,
  positionAbsoluteY,
}: NodeProps<CardNode>): ReactNode {
  const { id, neighbours, select } = use(Selected);
  const flow = useReactFlow();
  const selected = id === card.id;

  /** The keyboard can reach a card that is out of sight. */
  function reveal(button: HTMLElement): void {
    const view = button.closest(".react-flow")?.getBoundingClientRect();
    if (!view || !button.matches(":focus-visible")) return;
    const centre = {
      x: positionAbsoluteX + CARD.width / 2,
      y: positionAbsoluteY + CARD.height / 2,
    };
    const { x, y, zoom } = flow.getViewport();
    const inside = (at: number, half: number, length: number) =>
      at >= half * zoom && at <= length - half * zoom;
    if (
      inside(centre.x * zoom + x, CARD.width / 2, view.width) &&
      inside(centre.y * zoom + y, CARD.height / 2, view.height)
    )
      return;
    void flow.setCenter(centre.x, centre.y, { zoom });
  }

  return (
    <>
      <button
        type="button"
        aria-pressed={selected}
        title={card.title}
        style={CARD}
        onClick={() => select(card.id)}
        onFocus={({ currentTarget }) => reveal(currentTarget)}
        className={clsx(
          "pointer-events-auto flex flex-col justify-center rounded-lg border px-2.5 text-left shadow-control transition-opacity",
          selected
            ? "border-brand bg-brand-soft"
            : "border-line-strong bg-canvas hover:border-ink-faint",
          id !== undefined &&
            !selected &&
            !neighbours.has(card.id) &&
            "not-focus-visible:opacity-50",
        )}
      >
        <span className="w-full truncate font-medium">{card.title}</span>{" "}
        <span className="flex w-full items-center gap-1 overflow-hidden whitespace-nowrap text-ink-muted text-xs">
          <KindIcon kind={card.kind} />
          <span className="mr-auto">{kindOf(card.kind).label}</span>
          <Standing card={card} />
        </span>
      </button>
      {/* Lines follow the layout's routes, but none is drawn between nodes that lack handles. */}
      <Handle type="target" position={Position.Left} className="invisible" />
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}

function Line({ data, markerEnd }: EdgeProps<LinkEdge>): ReactNode {
  const { id, neighbours } = use(Selected);
  if (!data) return null;
  const { from, to, label, labelAt, points } = data.route;
  const lit = id === from || id === to;
  return (
    <g opacity={id === undefined || (neighbours.has(from) && neighbours.has(to)) ? 1 : 0.3}>
      <BaseEdge
        path={pathThrough(points)}
        markerEnd={markerEnd}
        interactionWidth={0}
        style={{ stroke: `var(--color-${lit ? "brand" : "brand-mid"})`, strokeWidth: 1.25 }}
        label={label}
        labelX={labelAt.x}
        labelY={labelAt.y}
        labelStyle={{ fontSize: 12, fill: `var(--color-${lit ? "brand" : "ink-soft"})` }}
        labelBgStyle={{ fill: "var(--color-surface)" }}
        labelBgPadding={[4, 1]}
      />
    </g>
  );
}

export const nodeTypes = { card: Card };
export const edgeTypes = { link: Line };
