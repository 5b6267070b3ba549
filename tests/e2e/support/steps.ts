// Things a user does in many journeys, in the window or in the browser.

import { API_KEY } from "./fixtures.ts";
import type { Scope, Target } from "./locator.ts";

export const USER = { name: "小明", password: "yi-nian-cheng-guang" };
export const PROJECT = "我的 项目(1)";
export const AGENT = { name: "网页小助手", role: "帮我做网页和小游戏" };

export function button(scope: Scope, name: string): Target {
  return scope.getByRole("button", { name, exact: true });
}

export function field(scope: Scope, label: string): Target {
  return scope.getByLabel(label, { exact: true });
}

export function dialog(ui: Scope, title: string): Target {
  return ui.getByRole("dialog", { name: title });
}

export function composer(ui: Scope): Target {
  return field(ui, "消息");
}

export function timeline(ui: Scope): Target {
  return ui.getByRole("log", { name: "对话记录" });
}

/** Presses a dialog's button and waits until the dialog has accepted it. */
export async function submit(form: Target, name: string): Promise<void> {
  await button(form, name).click();
  await form.waitFor({ state: "hidden" });
}

export async function openCode(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "Makelore Code｜AI 编程" }).click();
}

export async function fillCredentials(ui: Scope): Promise<void> {
  await field(ui, "用户名").fill(USER.name);
  await field(ui, "密码").fill(USER.password);
}

/** From the launcher, signed out, to Code. */
export async function signIn(ui: Scope, how: "登录" | "创建账号" = "登录"): Promise<void> {
  await openCode(ui);
  await fillCredentials(ui);
  if (how === "创建账号") await field(ui, "确认密码").fill(USER.password);
  await button(ui, how).click();
  await openCode(ui);
}

export async function openModelAccounts(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "模型账号" }).click();
}

/** Leaves the dialog open, with nothing saved. */
export async function fillModelAccount(ui: Scope, url: string, key: string): Promise<Target> {
  await openModelAccounts(ui);
  await button(ui, "添加模型账号").click();
  const form = dialog(ui, "添加模型账号");
  await form.getByRole("button", { name: "任何兼容 OpenAI 接口的服务" }).click();
  await field(form, "接口地址").fill(url);
  await field(form, "API 密钥").fill(key);
  await field(form, "模型 ID").fill("double-chat");
  return form;
}

export async function fillProject(ui: Scope): Promise<Target> {
  await button(ui, "新建项目").click();
  const form = dialog(ui, "新建项目");
  await field(form, "项目名称").fill(PROJECT);
  return form;
}

export async function fillAgent(ui: Scope): Promise<Target> {
  await button(ui, "新建智能体").click();
  const form = dialog(ui, "新建智能体");
  await field(form, "名称").fill(AGENT.name);
  await field(form, "职责说明").fill(AGENT.role);
  return form;
}

/** From a fresh install to an empty conversation. */
export async function setUpConversation(ui: Scope, url: string, key = API_KEY): Promise<void> {
  await signIn(ui, "创建账号");
  await submit(await fillModelAccount(ui, url, key), "保存");
  await submit(await fillProject(ui), "创建");
  await submit(await fillAgent(ui), "创建智能体");
  await composer(ui).waitFor();
}

export async function send(ui: Scope, text: string): Promise<void> {
  await composer(ui).fill(text);
  await composer(ui).press("Enter");
}

/** Waits for an answer that holds `text`, and for the end of its run. */
export async function answered(ui: Scope, text: string): Promise<void> {
  await timeline(ui).getByText(text).waitFor();
  await button(ui, "中止").waitFor({ state: "hidden" });
}
