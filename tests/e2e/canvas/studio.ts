// Things a user does in Canvas, in the window or in the browser.

import type { Scope, Target } from "../support/locator.ts";
import { button, composer, timeline } from "../support/steps.ts";

export async function openCanvas(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "Makelore Canvas｜AI 绘画" }).click();
}

export function form(ui: Scope): Target {
  return ui.getByRole("complementary", { name: "设计表单" });
}

/** A field of the form, with its source, lock and suggestion. */
export function row(ui: Scope, title: string): Target {
  return form(ui).getByRole("group", { name: title, exact: true });
}

export function entry(ui: Scope, title: string): Target {
  return row(ui, title).getByRole("textbox");
}

export function quote(ui: Scope): Target {
  return ui.getByRole("region", { name: "报价" });
}

/** The card of the task that makes, say, `4 张图片` or `5 秒视频`. */
export function task(ui: Scope, what: string): Target {
  return timeline(ui).getByRole("region", { name: `生成 ${what}` });
}

/** From the start page to a workspace whose form holds only this subject, which also names it. */
export async function startBlank(ui: Scope, subject: string): Promise<void> {
  await composer(ui).fill(subject);
  await button(ui, "自己填表单").click();
  await form(ui).waitFor();
}

/** Waits for an answer that holds `text`, and for the end of its run. */
export async function replied(ui: Scope, text: string): Promise<void> {
  await timeline(ui).getByText(text).waitFor();
  await button(ui, "停止回答").waitFor({ state: "hidden" });
}

export async function askForQuote(ui: Scope): Promise<void> {
  await button(ui, "获取报价").click();
  await quote(ui).waitFor();
}

export async function confirm(ui: Scope): Promise<void> {
  await button(ui, "确认生成").click();
  await quote(ui).waitFor({ state: "hidden" });
}
