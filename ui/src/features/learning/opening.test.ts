import { expect, test } from "vitest";
import { withoutOpening } from "./opening";

test.each([
  ["# 灯\n\n会眨眼。\n\n## 步骤", "## 步骤"],
  ["# 灯\r\n\r\n会眨眼。还会唱歌。\r\n\r\n正文", "正文"],
  ["# 灯\n\n别的话。", "\n别的话。"],
  ["# 灯\n会眨眼。\n还有下一行。", "会眨眼。\n还有下一行。"],
  ["# 别的\n\n会眨眼。", "# 别的\n\n会眨眼。"],
  ["正文\n\n# 灯", "正文\n\n# 灯"],
])("%j", (markdown, shown) => {
  expect(withoutOpening(markdown, { title: "灯", summary: "会眨眼。还会唱歌。" })).toBe(shown);
});
