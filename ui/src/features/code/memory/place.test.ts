import { expect, test } from "vitest";
import { addressOf, type Place, placeOf } from "./place";

test("a place survives its address", () => {
  const place: Place = {
    view: "graph",
    shelf: "stale",
    query: "C++ & 50%?",
    kind: "玩法",
    card: "a/b#c",
  };
  expect(placeOf(addressOf("p", place).replace(/^[^?]*/, ""))).toEqual(place);
});

test("an address that makes no sense is the start", () => {
  expect(addressOf("p", placeOf("view=nowhere&shelf=top"))).toBe("/projects/p/memory");
});
