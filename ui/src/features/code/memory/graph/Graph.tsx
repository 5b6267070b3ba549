import "@xyflow/react/dist/base.css";
import { MarkerType, Panel, ReactFlow, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Network, Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button, EmptyState, IconButton, Loaded } from "../../../../design";
import type { Commands } from "../../../../host";
import { useMemory, useRead } from "../context";
import { plainSummary } from "../summary";
import { CARD, layOut } from "./layout";
import { type CardNode, edgeTypes, type LinkEdge, nodeTypes, Selected } from "./shapes";

type GraphData = Commands["memory.graph"]["result"];

/** What is left for the graph on a 1280×720 screen. */
const ROOM = { width: 960, height: 520 };
/** A large graph opens in part, since smaller words could not be read. */
const READABLE_ZOOM = 0.8;

function Zoom(): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel
      position="bottom-right"
      className="flex rounded-lg border bg-canvas p-0.5 shadow-control"
    >
      <IconButton icon={Minus} label="缩小" size="sm" onClick={() => flow.zoomOut()} />
      <IconButton icon={Plus} label="放大" size="sm" onClick={() => flow.zoomIn()} />
      <IconButton
        icon={Maximize}
        label="显示整张图"
        size="sm"
        onClick={() => flow.fitView({ maxZoom: 1 })}
      />
    </Panel>
  );
}

function shapesOf({ cards, edges: links }: GraphData): {
  nodes: CardNode[];
  edges: LinkEdge[];
  fits: boolean;
} {
  const { corners, routes, width, height } = layOut(
    cards.map(({ id }) => id),
    links,
    ROOM,
  );
  const byId = new Map(cards.map((card) => [card.id, card]));
  return {
    fits: width * READABLE_ZOOM <= ROOM.width && height * READABLE_ZOOM <= ROOM.height,
    nodes: [...corners].flatMap(([id, position]): CardNode[] => {
      const card = byId.get(id);
      return card ? [{ id, type: "card", position, ...CARD, data: { card } }] : [];
    }),
    edges: routes.map((route, index) => ({
      id: `link-${index}`,
      type: "link",
      source: route.from,
      target: route.to,
      data: { route },
      ariaLabel: `${byId.get(route.from)?.title} ${route.label} ${byId.get(route.to)?.title}`,
      markerEnd: { type: MarkerType.ArrowClosed, width: 16, height: 16 },
    })),
  };
}

function Drawing({ graph }: { graph: GraphData }): ReactNode {
  const { place, go } = useMemory();
  const { cards, total } = graph;
  const { nodes, edges, fits } = useMemo(() => shapesOf(graph), [graph]);
  const [chosen, setChosen] = useState(place.card);
  const centre = cards.find(({ id }) => id === place.card);
  const selected = cards.find(({ id }) => id === chosen);
  const touching = graph.edges.filter(({ from, to }) => from === chosen || to === chosen);
  const open = (card: string) => go({ view: "cards", card });
  const selection = {
    id: selected?.id,
    // Every card around the centre is there because of it.
    neighbours: new Set(
      selected === centre
        ? cards.map(({ id }) => id)
        : touching.flatMap(({ from, to }) => [from, to]),
    ),
    select: (id: string) => (id === chosen ? open(id) : setChosen(id)),
  };

  function scope(): string {
    if (centre) return `“${centre.title}”周围的 ${cards.length - 1} 张卡片`;
    return total > cards.length
      ? `共 ${total} 张卡片，这里是关联最多的 ${cards.length} 张`
      : `共 ${total} 张卡片`;
  }

  return (
    <Selected value={selection}>
      <section aria-label="关系图" className="min-h-0 flex-1 bg-surface">
        <ReactFlow
          // Other cards make another picture, which is fitted afresh.
          key={cards
            .map(({ id }) => id)
            .sort()
            .join()}
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          edgeTypes={edgeTypes}
          fitView
          fitViewOptions={{
            minZoom: READABLE_ZOOM,
            maxZoom: 1,
            padding: "24px",
            ...(!fits && centre && { nodes: [{ id: centre.id }], maxZoom: READABLE_ZOOM }),
          }}
          minZoom={0.2}
          maxZoom={1.5}
          panOnScroll
          zoomOnDoubleClick={false}
          nodesDraggable={false}
          nodesConnectable={false}
          // Each card is a button of its own.
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          panActivationKeyCode={null}
          defaultMarkerColor="var(--color-brand-mid)"
          proOptions={{ hideAttribution: true }}
          onPaneClick={() => setChosen("")}
        >
          <Zoom />
        </ReactFlow>
      </section>
      <div className="flex h-12 shrink-0 items-center gap-2 border-t px-6 text-sm">
        <p role="status" className="min-w-0 flex-1 truncate text-ink-muted">
          {selected && selected !== centre ? (
            <>
              <span className="mr-2 font-medium text-ink">{selected.title}</span>
              {plainSummary(selected.summary, cards)}
            </>
          ) : (
            `${scope()}。点一张卡片看它的关联，拖动空白处可以移动。`
          )}
        </p>
        {place.card && (
          <Button size="sm" variant="ghost" onClick={() => go({ card: "" })}>
            回到全图
          </Button>
        )}
        {selected && selected !== centre && (
          <Button size="sm" onClick={() => go({ card: selected.id })}>
            只看它周围
          </Button>
        )}
        {selected && (
          <Button size="sm" onClick={() => open(selected.id)}>
            打开卡片
          </Button>
        )}
      </div>
    </Selected>
  );
}

/** Loaded only when it is opened: the drawing libraries are large. */
export default function Graph(): ReactNode {
  const { place, edit } = useMemory();
  const graph = useRead("memory.graph", { around: place.card || null });
  return (
    <Loaded query={graph}>
      {(data) =>
        data.cards.length > 0 ? (
          <Drawing graph={data} />
        ) : (
          <EmptyState
            icon={Network}
            title="还没有可以画的卡片"
            description="有了卡片和它们之间的关联，这里会画出谁依赖谁。"
            action={<Button onClick={() => edit()}>写第一张卡片</Button>}
            className="flex-1"
          />
        )
      }
    </Loaded>
  );
}
