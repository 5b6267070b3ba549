// Things a user does in Robot, in the window or in the browser.

import type { Scope, Target } from "../support/locator.ts";
import { button } from "../support/steps.ts";

export async function openRobot(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "Makelore Robot｜AI 机器" }).click();
}

export function agentTitle(ui: Scope, name: string): Target {
  return ui.getByRole("main").getByRole("heading", { name, exact: true });
}

/** From the start page to the page of a new agent, which has its template's name. */
export async function createAgent(ui: Scope, template = "学习伙伴"): Promise<void> {
  await ui.getByRole("main").getByRole("button", { name: template }).click();
  await agentTitle(ui, template).waitFor();
}

export function devices(ui: Scope): Target {
  return ui.getByRole("region", { name: "绑定的设备" });
}

export function trial(ui: Scope): Target {
  return ui.getByRole("complementary", { name: "试聊" });
}

/** Waits for an answer in 试聊 that holds `text`, and until all of it has been spoken. */
export async function spoken(ui: Scope, text: string): Promise<void> {
  await trial(ui).getByText(text).waitFor();
  await button(trial(ui), "打断").waitFor({ state: "hidden" });
}
