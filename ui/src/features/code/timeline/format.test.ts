import { expect, test } from "vitest";
import { firstLine, lastLine } from "./format";

test.each([
  ["", "", ""],
  ["\n一\n二\n \n", "一", "二"],
  ["10%\r90%", "10%", "90%"],
  [`a${"😀".repeat(200)}b`, `a${"😀".repeat(99)}`, `${"😀".repeat(99)}b`],
])("the first and last lines of case %#", (text, first, last) => {
  expect([firstLine(text), lastLine(text)]).toEqual([first, last]);
});
