import { expect, test } from "vitest";
import type { ConversationEvent, Patch } from "../../../host";
import { prepend, reduce, type Transcript } from "./reducer";
import { batch, node, put, running, snapshot } from "./test-data";

function start(...events: ConversationEvent[]): Transcript {
  const first = snapshot([node("user1", { text: "问" }), node("text1", { text: "答" })]);
  const transcript = [first, ...events].reduce(reduce, null);
  if (!transcript) throw new Error("an event was refused");
  return transcript;
}

function texts({ nodes }: Transcript): string[] {
  return [...nodes.values()].map(({ id, text }) => `${id}:${text}`);
}

test.each<[string, ConversationEvent[], string[]]>([
  ["put adds at the end", [batch(1, put("text2"))], ["user1:问", "text1:答", "text2:"]],
  ["put replaces in place", [batch(1, put("user1", { text: "新" }))], ["user1:新", "text1:答"]],
  ["remove", [batch(1, { op: "remove", id: "text1" })], ["user1:问"]],
  [
    "append follows the last put, across batches",
    [batch(1, put("text2")), batch(2, { op: "append", text: "好" })],
    ["user1:问", "text1:答", "text2:好"],
  ],
  [
    "append follows the last append",
    [
      batch(
        1,
        put("text2"),
        { op: "append", id: "text1", text: "一" },
        { op: "append", text: "二" },
      ),
    ],
    ["user1:问", "text1:答一二", "text2:"],
  ],
])("%s", (_, events, expected) => {
  expect(texts(start(...events))).toEqual(expected);
});

test("finish and state are applied together", () => {
  const { nodes, state, seq } = start(
    batch(
      1,
      { op: "finish", id: "text1", status: "stopped", at: 9 },
      { op: "state", state: running },
    ),
  );
  expect([nodes.get("text1"), state, seq]).toEqual([
    node("text1", { text: "答", status: "stopped", at: 9 }),
    running,
    1,
  ]);
});

test("a repeated batch changes nothing", () => {
  const event = batch(1, { op: "append", id: "text1", text: "一" });
  const once = start(event);
  expect(reduce(once, event)).toBe(once);
});

test.each<[string, ConversationEvent]>([
  ["a gap", batch(2)],
  ["another generation", { ...batch(1), generation: 2 }],
  ["an append with no target", batch(1, { op: "append", text: "一" })],
  ["an unknown node", batch(1, put("text2"), { op: "finish", id: "x", status: "done", at: 1 })],
  ["an unknown operation", batch(1, put("text2"), { op: "move" } as unknown as Patch)],
  ["a put without its node", batch(1, { op: "put" } as Patch)],
  ["a state without its value", batch(1, { op: "state" } as Patch)],
  ["a null patch", batch(1, null as unknown as Patch)],
])("%s is refused and leaves no trace", (_, event) => {
  const before = start();
  expect(reduce(before, event)).toBeNull();
  expect(before).toEqual(start());
});

test("a token replaces its own node and nothing else", () => {
  const before = start();
  const after = reduce(before, batch(1, { op: "append", id: "text1", text: "一" }));
  expect(after?.turns).toBe(before.turns);
  expect(after?.state).toBe(before.state);
  expect(after?.nodes.get("user1")).toBe(before.nodes.get("user1"));
});

test("a new turn leaves the earlier ones as they were", () => {
  const before = start();
  expect(reduce(before, batch(1, put("user2")))?.turns[0]).toBe(before.turns[0]);
});

test("older history goes in front, and never replaces a newer copy", () => {
  const page = { nodes: [node("user0"), node("user1", { text: "旧" })], earlier: 7 };
  const after = prepend(start(), page);
  expect([texts(after), after.earlier]).toEqual([["user0:", "user1:问", "text1:答"], 7]);
});
