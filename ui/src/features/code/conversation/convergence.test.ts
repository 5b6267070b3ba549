// However a stream of patches is cut up, repeated or lost, the store ends up as the host's snapshot.

import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { ConversationEvent, Patch, TimelineNode } from "../../../host";
import * as client from "../../../host/client";
import { fakeHost } from "../../../test-host";
import { createConversation } from "./store";
import { batch, idle, node, running, snapshot } from "./test-data";
import { groupTurns } from "./turns";

const change = fc.record({
  op: fc.constantFrom("put", "append", "append", "finish", "remove", "state"),
  id: fc.constantFrom("user1", "user2", "thinking1", "tool1", "text1", "text2", "error1"),
  text: fc.constantFrom("", "一", "二\n", "😀"),
});
type Change = typeof change extends fc.Arbitrary<infer Value> ? Value : never;

/** The host's side, written without the reducer. */
class Source {
  nodes: TimelineNode[] = [];
  state = idle;
  seq = 0;
  #target: string | null = null;

  snapshot(): ConversationEvent {
    this.#target = null;
    return { ...snapshot(structuredClone(this.nodes), this.state), seq: this.seq };
  }

  batch(changes: Change[]): ConversationEvent {
    return batch(++this.seq, ...changes.map((each) => this.#apply(each)));
  }

  #apply({ op, id, text }: Change): Patch {
    const known = this.nodes.find((each) => each.id === id);
    if (op === "state") {
      this.state = this.state === idle ? running : idle;
      return { op, state: this.state };
    }
    if (!known || op === "put") {
      if (known) Object.assign(known, node(id, { text }));
      else this.nodes.push(node(id, { text }));
      this.#target = id;
      return { op: "put", node: node(id, { text }) };
    }
    if (op === "remove") {
      this.nodes = this.nodes.filter((each) => each !== known);
      return { op, id };
    }
    if (op === "finish") {
      Object.assign(known, { status: "stopped", at: this.seq });
      return { op, id, status: "stopped", at: this.seq };
    }
    known.text += text;
    const implied = this.#target === id;
    this.#target = id;
    return implied ? { op, text } : { op, id, text };
  }
}

const round = fc.record({
  changes: fc.array(change, { minLength: 1, maxLength: 5 }),
  fate: fc.constantFrom("arrives", "arrives", "repeats", "lost", "late"),
  /** Whether a subscription that is waiting for its snapshot gets it before this batch. */
  answered: fc.boolean(),
});

test("any split, repeat or loss of batches converges on the snapshot", async () => {
  fakeHost({ "conversations.draft": () => "", "conversations.saveDraft": () => null });
  const property = fc.property(fc.array(round, { maxLength: 40, size: "max" }), (rounds) => {
    const source = new Source();
    let waiting: ((event: ConversationEvent) => void) | undefined;
    let listener: typeof waiting;
    vi.mocked(client.subscribe).mockImplementation((_name, _params, onEvent) => {
      waiting = onEvent as typeof waiting;
      return () => {
        listener = undefined;
      };
    });
    function answer(): void {
      // After many gaps in a row the user is told, and presses 重新连接.
      if (store.getState().watchError) reconnect();
      if (!waiting) return;
      [listener, waiting] = [waiting, undefined];
      listener(source.snapshot());
    }

    const { open, store, reconnect } = createConversation({ projectId: "p", conversationId: "c" });
    const close = open();
    const late: ConversationEvent[] = [];
    for (const { changes, fate, answered } of rounds) {
      if (answered) answer();
      const event = source.batch(changes);
      if (fate === "late") late.push(event);
      if (fate === "late" || fate === "lost") continue;
      for (const each of [event, ...late.splice(0), ...(fate === "repeats" ? [event] : [])]) {
        listener?.(each);
      }
    }
    // A loss shows only when something follows it.
    listener?.(source.batch([]));
    answer();

    const { transcript, watchError } = store.getState();
    close();
    expect(watchError).toBeNull();
    expect([[...(transcript?.nodes.values() ?? [])], transcript?.turns, transcript?.state]).toEqual(
      [source.nodes, groupTurns(source.nodes), source.state],
    );
  });
  await fc.assert(property, { seed: 20_260_101, numRuns: 300 });
});
