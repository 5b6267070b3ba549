import { expect, test } from "vitest";
import { nameFrom } from "./workspaces";

test.each([
  ["画一只🐱在看书❤️", "画一只在看书"],
  ["给读书节画一张海报，一只橘猫在看书", "给读书节画一张海报"],
  ["你好，画一只橘猫。要水彩", "你好，画一只橘猫"],
  [" 猫\n和狗 ", "猫 和狗"],
  ["𠮷".repeat(30), "𠮷".repeat(16)],
  [" ", "未命名设计"],
])("%j names a workspace %j", (sentence, name) => {
  expect(nameFrom(sentence)).toBe(name);
});
