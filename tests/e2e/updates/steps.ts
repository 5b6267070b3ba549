// What a user does on 设置 → 关于.

import { expect } from "@playwright/test";
import type { Scope, Target } from "../support/locator.ts";
import { button } from "../support/steps.ts";

export function panel(app: Scope): Target {
  return app.getByRole("region", { name: "版本更新" });
}

/** Waits for a status, which is Chinese and names no address. */
export async function expectStatus(app: Scope, words: RegExp): Promise<void> {
  const status = () => panel(app).getByRole("status").innerText();
  await expect.poll(status).toMatch(words);
  expect(await status()).not.toMatch(/[a-z/]|127\.0/i);
}

export async function press(app: Scope, name: string, outcome: RegExp): Promise<void> {
  await button(panel(app), name).click();
  await expectStatus(app, outcome);
}

export async function openAbout(app: Scope): Promise<void> {
  await button(app, "设置").click();
  await app.getByRole("link", { name: "关于" }).click();
}
