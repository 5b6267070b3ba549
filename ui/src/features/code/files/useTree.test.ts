import { expect, test } from "vitest";
import { inReadingOrder } from "./useTree";

test("folders come first, then names by pinyin and by number, and dependencies last", () => {
  const entries = ["一", "三", "二", "图10", "图2", "node_modules", "做/"].map((name) => ({
    name,
    isFolder: name.endsWith("/") || name === "node_modules",
    size: 0,
    modifiedAt: 0,
  }));
  const sorted = inReadingOrder({ folder: "", entries, truncated: false }).entries;
  expect(sorted.map(({ name }) => name)).toEqual([
    "做/",
    "二",
    "三",
    "图2",
    "图10",
    "一",
    "node_modules",
  ]);
});
