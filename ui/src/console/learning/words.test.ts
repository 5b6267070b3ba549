import { expect, test } from "vitest";
import { clashes, problemsOf, tagsOf, type Words } from "./words";

const seen: Words = { title: "猫", summary: "", level: "beginner", tags: "", readme: "# 猫" };

test.each([
  ["", []],
  [" 游戏，网页, AI 绘画、游戏；", ["游戏", "网页", "AI 绘画"]],
])("the tags of %j", (typed, tags) => {
  expect(tagsOf(typed)).toEqual(tags);
});

test.each<[Partial<Words>, string[]]>([
  [{ title: "𠮷".repeat(60), tags: "1,2,3,4,5,6,7,8,8" }, []],
  [{ title: " " }, ["title"]],
  [{ summary: "字".repeat(201) }, ["summary"]],
  [{ tags: "1,2,3,4,5,6,7,8,9" }, ["tags"]],
  [{ tags: "字".repeat(13) }, ["tags"]],
])("problems, case %#", (edits, names) => {
  expect(Object.keys(problemsOf({ ...seen, ...edits }))).toEqual(names);
});

test("publishing also needs a summary and a README", () => {
  const problems = problemsOf({ ...seen, readme: " \n" }, true);
  expect(Object.keys(problems)).toEqual(["summary", "readme"]);
});

test("only a field that both have changed, and differently, clashes", () => {
  const edits = { title: "黑猫", summary: "抓老鼠", readme: "# 我的" };
  const latest = { ...seen, title: "黑猫", tags: "动物", readme: "# 他的" };
  expect(clashes(edits, seen, latest)).toEqual({ readme: "# 他的" });
});
