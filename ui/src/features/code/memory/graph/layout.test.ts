import { array, assert, nat, property, tuple } from "fast-check";
import { expect, test } from "vitest";
import { CARD, layOut, pathThrough } from "./layout";

const ROOM = { width: 960, height: 520 };
const link = (from: string, to: string, relation = "depends_on") => ({ from, to, relation });
const numbered = (count: number) => Array.from({ length: count }, (_, index) => String(index));

test("no card or label lies on a card, whatever the links", () => {
  const ids = numbered(12);
  assert(
    property(array(tuple(nat(12), nat(12)), { maxLength: 24 }), (pairs) => {
      const { corners, routes } = layOut(
        ids,
        pairs.map(([a, b]) => link(`${a}`, `${b}`)),
        ROOM,
      );
      const cards = [...corners.values()];
      const centres = cards.map(({ x, y }) => ({ x: x + CARD.width / 2, y: y + CARD.height / 2 }));
      const near = (x: number, y: number, share: number) =>
        centres.filter(
          (c) => Math.abs(c.x - x) < CARD.width * share && Math.abs(c.y - y) < CARD.height * share,
        ).length;
      expect(centres.map(({ x, y }) => near(x, y, 1))).toEqual(ids.map(() => 1));
      expect(routes.filter(({ labelAt: { x, y } }) => near(x, y, 0.5) > 0)).toEqual([]);
    }),
    { numRuns: 40 },
  );
});

test("links between the same cards share a line, and those that lead nowhere have none", () => {
  const links = [
    link("a", "constructor"),
    link("a", "constructor", "references"),
    link("a", "a"),
    link("a", "gone"),
  ];
  expect(layOut(["a", "constructor"], links, ROOM).routes).toMatchObject([
    { from: "a", to: "constructor", label: "依赖、提到" },
  ]);
});

test.each([
  ["thirty cards without links", numbered(30), []],
  ["a chain of five", numbered(5), numbered(4).map((id) => link(id, `${Number(id) + 1}`))],
  ["seven around one", numbered(8), numbered(7).map((id) => link(id, "7"))],
])("%s fit at full size", (_, ids, links) => {
  const { width, height } = layOut(ids, links, { ...ROOM, height: 540 });
  expect([width <= ROOM.width, height <= 540]).toEqual([true, true]);
});

test("a path bends at its inner points", () => {
  expect(
    pathThrough([
      { x: 0, y: 0 },
      { x: 10, y: 0 },
      { x: 10, y: 10 },
    ]),
  ).toBe("M0,0L5,0Q10,0 10,5L10,10");
});
