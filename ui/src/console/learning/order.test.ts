import { expect, test } from "vitest";
import { moved, moveTo } from "./order";

const items = [..."abcd"].map((id) => ({ id }));

test.each([
  ["a", 1, "bacd"],
  ["a", 3, "bcda"],
  ["d", 0, "dabc"],
  ["c", 1, "acbd"],
  ["b", 1, null],
  ["a", -1, null],
  ["d", 4, null],
])("%s moved to %i gives %s", (id, to, expected) => {
  const move = moveTo(items, id, to);
  const order = move && moved(items, move).map((item) => item.id);
  expect(order?.join("") ?? null).toBe(expected);
});

test("a move beside something that was deleted changes nothing", () => {
  expect(moved(items, { id: "a", before: "x" })).toEqual(items);
  expect(moved(items, { id: "x", before: "a" })).toEqual(items);
});
