import { expect, test } from "vitest";
import { draftProblems, filled, lacking, wordsOf } from "./fields";
import { draft } from "./test-records";

test("a draft needs only a title and a prompt", () => {
  expect(draftProblems(draft())).toEqual({});
  expect(Object.keys(draftProblems(draft({ title: "　", prompt: "\n" })))).toEqual([
    "title",
    "prompt",
  ]);
});

test("lengths are in characters, as the server counts them", () => {
  expect(draftProblems(draft({ scene: ` ${"𠮷".repeat(20)} ` }))).toEqual({});
  expect(draftProblems(draft({ scene: "景".repeat(21) }))).toEqual({
    scene: "最多 20 个字，现在有 21 个。",
  });
});

test("only a picture needs its own rights", () => {
  const words = draft({ author: "小明", source: " " });
  expect(lacking(words, false)).toEqual(["source", "licence"]);
  expect(lacking(words, true)).toEqual(["source", "licence", "pictureRights"]);
});

test("filling in many keeps each one's own rights", () => {
  const rights = { author: "王老师", source: " 美术课 ", licence: "", pictureRights: "本人同意" };
  const expected = { ...wordsOf(draft()), medium: "image", source: "美术课" };
  expect(filled(draft({ author: "小明" }), rights)).toEqual({ ...expected, author: "小明" });
  expect(filled(draft({ hasPicture: true }), rights)).toEqual({
    ...expected,
    author: "王老师",
    pictureRights: "本人同意",
  });
});
