// A conversation as the contract says its events add up, and a short way to write one down.

import assert from "node:assert/strict";
import type { ConversationEvent, ConversationState, TimelineNode } from "./bridge.ts";

export interface Timeline {
  nodes: TimelineNode[];
  earlier: number | null;
  state: ConversationState;
}

/** Stricter than the interface, which recovers from a gap or a patch with no target. */
export function replay(events: ConversationEvent[]): Timeline {
  const sinceSnapshot = events.slice(events.findLastIndex(({ type }) => type === "snapshot"));
  const [snapshot, ...batches] = structuredClone(sinceSnapshot);
  assert.ok(snapshot?.type === "snapshot");
  const nodes = new Map(snapshot.nodes.map((node) => [node.id, node]));
  assert.equal(nodes.size, snapshot.nodes.length, "ids are unique");
  const find = (id = ""): TimelineNode => nodes.get(id) ?? assert.fail(`no node “${id}”`);
  let { state, seq } = snapshot;
  let current: string | undefined;

  for (const batch of batches) {
    assert.ok(batch.type === "patch-batch");
    assert.deepEqual([batch.generation, batch.seq], [snapshot.generation, ++seq]);
    for (const patch of batch.patches) {
      switch (patch.op) {
        case "put":
          current = patch.node.id;
          nodes.set(current, patch.node);
          break;
        case "append":
          current = patch.id ?? current;
          find(current).text += patch.text;
          break;
        case "finish":
          Object.assign(find(patch.id), { status: patch.status, at: patch.at });
          break;
        case "remove":
          nodes.delete(find(patch.id).id);
          break;
        case "state":
          state = patch.state;
          break;
      }
    }
  }
  return { nodes: [...nodes.values()], earlier: snapshot.earlier, state };
}

/** `user: 你好`, `write a.txt (failed): why`, `error modelKey: what to do`. */
export function lineOf(node: TimelineNode): string {
  const status = node.status === "done" ? "" : ` (${node.status})`;
  if (node.kind === "tool") return `${node.tool.name} ${node.tool.subject}${status}: ${node.text}`;
  if (node.kind === "error") return `error ${node.code}: ${node.text}`;
  return `${node.kind}${status}: ${node.text}`;
}
