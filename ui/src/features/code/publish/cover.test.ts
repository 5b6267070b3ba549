import { expect, test } from "vitest";
import { wrap } from "./cover";

test.each([
  ["", []],
  ["星球", ["星球"]],
  ["我们班的课堂点名", ["我们班的课堂", "点名"]],
  ["My Space Game", ["My", "Space", "Game"]],
  ["Supercalifragilistic 2", ["Supercalifragilistic", "2"]],
])("%j is wrapped between words", (title, lines) => {
  expect(wrap(title, (line) => line.length <= 6)).toEqual(lines);
});
