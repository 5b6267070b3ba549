import { expect, test } from "vitest";
import { matchesSearch } from "./search";

test.each([
  ["deepseek-chat", "", true],
  ["DeepSeek-Chat", "seek", true],
  ["deepseek-chat", "ＤＥＥＰ", true],
  ["qwen3-coder-plus", " plus　qwen ", true],
  ["通义千问", "千问", true],
  ["qwen3-coder-plus", "qwen max", false],
])("searching %j for %j gives %s", (text, query, expected) => {
  expect(matchesSearch(text, query)).toBe(expected);
});
