// Steps on the plugins page.

import { expect, type Locator, type Page } from "@playwright/test";
import { type ModelDouble, systemPromptOf } from "../../doubles/model/index.ts";
import { say } from "../../host/support/replies.ts";
import { answered, button, send } from "../support/steps.ts";

export const rowsOf = (page: Page): Locator =>
  page.getByRole("list", { name: "插件", exact: true }).getByRole("link");

export const actOf = (drawer: Locator, name: string): Locator =>
  drawer.getByRole("listitem", { name, exact: true });

export const requestOf = (page: Page): Locator => page.getByRole("region", { name: "等待确认" });

export async function openPlugins(page: Page): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: "插件", exact: true }).click();
  await page.getByRole("heading", { name: "插件", level: 1 }).waitFor();
}

/** From any page of Code. Gives the plugin's drawer. */
export async function openPlugin(page: Page, name: string): Promise<Locator> {
  await openPlugins(page);
  await rowsOf(page).filter({ hasText: name }).click();
  return page.getByRole("dialog", { name, exact: true });
}

export async function close(dialog: Locator): Promise<void> {
  await button(dialog, "关闭").click();
  await dialog.waitFor({ state: "hidden" });
}

/** The keyboard must not be left behind a dialog when the control that had it goes away. */
export async function expectFocusIn(dialog: Locator): Promise<void> {
  await expect(dialog.locator(":scope:focus-within")).toBeVisible();
}

export async function confirm(page: Page, label: string): Promise<void> {
  await button(page.getByRole("alertdialog"), label).click();
  await page.getByRole("alertdialog").waitFor({ state: "hidden" });
}

/** Each has one control until it is done. */
export const ACTS = ["免费获取", "下载到本机", "在项目中启用", "分配给智能体"] as const;

export async function perform(drawer: Locator, name: (typeof ACTS)[number]): Promise<void> {
  const act = actOf(drawer, name);
  await expect(act).toHaveAttribute("aria-current", "step");
  await act.getByRole("button").or(act.getByRole("switch")).or(act.getByRole("checkbox")).click();
  await act.getByRole("img", { name: "已完成" }).waitFor();
}

/** To the project's only conversation. */
export async function backToConversation(page: Page): Promise<void> {
  await page.getByRole("navigation").locator('a[href*="/conversations/"]').click();
}

/** Runs a turn, and gives the system prompt that the model was sent. */
export async function promptOfNextTurn(page: Page, model: ModelDouble): Promise<string> {
  const reply = `这是第 ${(await model.requests()).length + 1} 次回答。`;
  model.script([say(reply)]);
  await backToConversation(page);
  await send(page, "帮我看看");
  await answered(page, reply);
  const body = (await model.requests()).at(-1)?.body;
  if (!body) throw new Error("The model was sent nothing.");
  return systemPromptOf(body);
}
