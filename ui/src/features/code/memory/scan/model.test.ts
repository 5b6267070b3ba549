import { expect, test } from "vitest";
import type { Offer } from "../../models/choice";
import { suggestModel } from "./model";

test.each<[string[], string | null, string | undefined]>([
  [["qwen-max", "qwen-Flash"], null, "qwen-Flash"],
  [["gemini-pro", "MiniMax-M2", "glm-4.5-air"], null, "glm-4.5-air"],
  [["qwen-flash", "qwen-max-latest", "qwen-max"], "qwen-max", "qwen-max"],
  [["qwen-flash", "claude-sonnet-4"], "sonnet", "claude-sonnet-4"],
  [["qwen-max", "qwen-turbo"], "haiku", "qwen-turbo"],
  [["deepseek-chat", "qwen-max"], "", "deepseek-chat"],
  [[], "haiku", undefined],
])("of %j, with %j configured, it is %s", (ids, configured, suggested) => {
  const offers = ids.map((id) => ({ key: id, model: { settings: { id } } }) as Offer);
  expect(suggestModel(offers, configured)?.key).toBe(suggested);
});
