import { expect, test } from "vitest";
import { unsavedEdits } from "../../host";
import { changeDraft, differing, forgetDraft } from "./drafts";

test("what was typed during a save is still unsaved after it", () => {
  const sent = { name: "小星", persona: "你是" };
  expect(differing({ name: "小星", persona: "你是向导", model: null }, sent)).toEqual({
    persona: "你是向导",
    model: null,
  });
});

test("quitting asks about settings and memory, but not about a message", () => {
  changeDraft("a", () => ({ message: "你好" }));
  expect(unsavedEdits()).toEqual([]);
  changeDraft("a", () => ({ settings: { speed: 80 } }));
  changeDraft("b", () => ({ memory: { text: "", revision: 1 } }));
  forgetDraft("a");
  expect(unsavedEdits()).toEqual(["机器人智能体的修改"]);
  forgetDraft("b");
  expect(unsavedEdits()).toEqual([]);
});
