import { expect, test } from "vitest";
import { nameProblem, newSettings } from "./agents";

test("a template gives its persona and language, and a name that is free", () => {
  const template = { name: "英语陪练", summary: "", persona: "说英语", language: "en" } as const;
  expect(newSettings(template, ["英语陪练", "英语陪练 2"])).toMatchObject({
    name: "英语陪练 3",
    persona: "说英语",
    language: "en",
  });
});

test.each([
  [" 　", "请起一个名字。"],
  [" 𠮷祥 ", undefined],
  ["小小智", "太长了，请删掉 1 个字。"],
])("the name %j of at most two characters: %s", (name, problem) => {
  expect(nameProblem(name, 2)).toBe(problem);
});
