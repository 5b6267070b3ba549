import { expect, test } from "vitest";
import { splitForParsing } from "./fold";

test.each([
  ["an ordinary message", "# 标题\n\n> - 一\n\n| a | b |\n|---|--:|\n完", ""],
  ["an endless line", "开头\n", "字".repeat(5000)],
  ["endless quotes", "开头\n", `${">".repeat(2000)}\n完`],
  ["endless lists", "开头\n", `${"- ".repeat(1000)}a`],
  ["a table of a thousand columns", `${"|a".repeat(1000)}\n`, `${"|-".repeat(1000)}\na\na`],
  ["too many lines", "a\n".repeat(1000), "b"],
  ["too much text", `${"字".repeat(999)}\n`.repeat(24), "完"],
])("%s", (_, head, rest) => {
  expect(splitForParsing(head + rest)).toEqual({ head, rest });
});
