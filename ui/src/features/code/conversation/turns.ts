import type { TimelineNode } from "../../../host";

/** One user message and what followed it. It holds ids only, so streamed text never changes it. */
export type Turn = {
  id: string;
  /** Null when the loaded history begins in the middle of a turn. */
  user: string | null;
  process: string[];
  conclusion: string[];
  errors: string[];
  /** The steps that write to the project's memory. */
  records: string[];
  /** Whether the model thought, spoke or used a tool. */
  produced: boolean;
  outcome: "done" | "aborted" | "failed";
  startedAt: number;
  endedAt: number;
};

const WORK = new Set<TimelineNode["kind"]>(["text", "thinking", "tool"]);

function ids(nodes: TimelineNode[]): string[] {
  return nodes.map((node) => node.id);
}

/** Other nodes are stopped by a crash or a refusal too; only this one says that the user did it. */
function isAbort({ kind, status }: TimelineNode): boolean {
  return kind === "notice" && status === "stopped";
}

function outcomeOf(nodes: TimelineNode[]): Turn["outcome"] {
  if (nodes.some(isAbort)) return "aborted";
  return nodes.some(({ kind }) => kind === "error") ? "failed" : "done";
}

function isStep(node: TimelineNode): boolean {
  // The notice of an abort would only repeat the heading of its track.
  return node.kind !== "user" && node.kind !== "error" && !isAbort(node);
}

function toTurn(first: TimelineNode, nodes: TimelineNode[]): Turn {
  const steps = nodes.filter(isStep);
  // Compaction and notices can come after the answer without making it any less the answer.
  const answerStart =
    steps.findLastIndex(({ kind }) => kind === "thinking" || kind === "tool" || kind === "retry") +
    1;
  const concludes = (node: TimelineNode, index: number): boolean =>
    node.kind === "text" && index >= answerStart;
  return {
    id: first.id,
    user: first.kind === "user" ? first.id : null,
    process: ids(steps.filter((node, index) => !concludes(node, index))),
    conclusion: ids(steps.filter(concludes)),
    errors: ids(nodes.filter((node) => node.kind === "error")),
    records: ids(
      steps.filter((node) => node.kind === "tool" && node.tool.name === "memory_record"),
    ),
    produced: steps.some((node) => WORK.has(node.kind)),
    outcome: outcomeOf(nodes),
    startedAt: first.at,
    endedAt: nodes.reduce((latest, node) => Math.max(latest, node.at), first.at),
  };
}

/** Groups nodes by user message. A turn that did not change is the same object as in `previous`. */
export function groupTurns(nodes: Iterable<TimelineNode>, previous: Turn[] = []): Turn[] {
  const groups: [TimelineNode, ...TimelineNode[]][] = [];
  for (const node of nodes) {
    const group = groups.at(-1);
    if (group && node.kind !== "user") group.push(node);
    else groups.push([node]);
  }
  const known = new Map(previous.map((turn) => [turn.id, turn]));
  return groups.map((group) => {
    const turn = toTurn(group[0], group);
    const old = known.get(turn.id);
    return old && JSON.stringify(old) === JSON.stringify(turn) ? old : turn;
  });
}
