import { expect, test } from "vitest";
import { formatWait, stagesOf } from "./timings";

test("a step that did not happen is left out, and an instant one is not", () => {
  const stages = stagesOf({ recognitionMs: null, modelMs: 1260, speechMs: 0, firstAudioMs: 1300 });
  expect(stages.map(({ label, ms }) => `${label} ${formatWait(ms)}`)).toEqual([
    "模型 1.3 秒",
    "合成 0 毫秒",
  ]);
});
