import type {
  ConversationEvent,
  ConversationState,
  HistoryPage,
  Patch,
  TimelineNode,
} from "../../../host";
import { groupTurns, type Turn } from "./turns";

/** The interface's copy of a conversation, as of event `seq`. */
export type Transcript = {
  generation: number;
  seq: number;
  /** In timeline order. */
  nodes: ReadonlyMap<string, TimelineNode>;
  turns: Turn[];
  /** Where an `append` without an id goes. */
  target: string | null;
  earlier: number | null;
  state: ConversationState;
};

type Working = Pick<Transcript, "target" | "state"> & { nodes: Map<string, TimelineNode> };

function byId(nodes: TimelineNode[]): Map<string, TimelineNode> {
  return new Map(nodes.map((node) => [node.id, node]));
}

/** Types say nothing about what really arrives, so each patch is checked as it is applied. */
function applyPatch(working: Working, patch: Patch): boolean {
  const { nodes } = working;
  switch (patch?.op) {
    case "put": {
      const { node } = patch;
      if (typeof node?.id !== "string" || typeof node.text !== "string") return false;
      if (node.kind === "tool" && !Array.isArray(node.tool?.attachments)) return false;
      if (node.kind === "user" && !Array.isArray(node.attachments)) return false;
      nodes.set(node.id, node);
      working.target = node.id;
      return true;
    }
    case "append": {
      const node = nodes.get(patch.id ?? working.target ?? "");
      if (!node || typeof patch.text !== "string") return false;
      nodes.set(node.id, { ...node, text: node.text + patch.text });
      working.target = node.id;
      return true;
    }
    case "finish": {
      const node = nodes.get(patch.id);
      if (!node) return false;
      nodes.set(node.id, { ...node, status: patch.status, at: patch.at });
      return true;
    }
    case "remove":
      return nodes.delete(patch.id);
    case "state":
      working.state = patch.state;
      return Array.isArray(patch.state?.queue);
    default:
      return false;
  }
}

/**
 * The transcript after an event: the same object for a repeat, and null when the event cannot be
 * applied and only a new snapshot will help. A batch counts whole or not at all.
 */
export function reduce(current: Transcript | null, event: ConversationEvent): Transcript | null {
  const { generation, seq } = event;
  if (event.type === "snapshot") {
    const { nodes, earlier, state } = event;
    const turns = groupTurns(nodes, current?.turns);
    return { generation, seq, nodes: byId(nodes), turns, target: null, earlier, state };
  }

  if (current?.generation !== generation) return null;
  if (seq <= current.seq) return current;
  if (seq !== current.seq + 1 || !Array.isArray(event.patches)) return null;

  const working = { nodes: new Map(current.nodes), target: current.target, state: current.state };
  if (!event.patches.every((patch) => applyPatch(working, patch))) return null;

  const reshaped = event.patches.some(({ op }) => op !== "append" && op !== "state");
  const turns = reshaped ? groupTurns(working.nodes.values(), current.turns) : current.turns;
  return { ...current, ...working, seq, turns };
}

/** Puts a page of older history in front of what is loaded. */
export function prepend(current: Transcript, page: HistoryPage): Transcript {
  const older = page.nodes.filter((node) => !current.nodes.has(node.id));
  const nodes = byId([...older, ...current.nodes.values()]);
  const turns = groupTurns(nodes.values(), current.turns);
  return { ...current, nodes, turns, earlier: page.earlier };
}
