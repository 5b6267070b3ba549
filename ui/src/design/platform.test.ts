import { expect, test, vi } from "vitest";

test.each([
  ["Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)", "在访达中显示"],
  ["Mozilla/5.0 (Windows NT 10.0; Win64; x64)", "在文件夹中显示"],
])("%s calls it %s", async (userAgent, label) => {
  vi.stubGlobal("navigator", { userAgent });
  vi.resetModules();
  expect((await import("./platform")).revealLabel).toBe(label);
});
