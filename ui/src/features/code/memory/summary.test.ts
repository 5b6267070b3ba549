import { expect, test } from "vitest";
import { plainSummary } from "./summary";

test.each([
  ["**规则：**在[[module.board]]上，用 `size`", "规则：在棋盘上，用 size"],
  ["见[[module.other]]和[教程](https://a.test/b)", "见…和教程"],
])("%j reads %j", (summary, plain) => {
  expect(plainSummary(summary, [{ id: "module.board", title: "棋盘" }])).toBe(plain);
});
