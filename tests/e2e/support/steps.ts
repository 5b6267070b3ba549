// Things a user does in many journeys, in the window or in the browser.

import type { Locator, Page } from "@playwright/test";
import { API_KEY } from "./fixtures.ts";
import type { Scope, Target } from "./locator.ts";

export const USER = { name: "小明", password: "yi-nian-cheng-guang" };
export const PROJECT = "我的 项目(1)";
export const AGENT = { name: "网页小助手", role: "帮我做网页和小游戏" };

export function button(scope: Scope, name: string): Target {
  return scope.getByRole("button", { name, exact: true });
}

export function field(scope: Page, label: string): Locator;
export function field(scope: Scope, label: string): Target;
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

export async function fillCredentials(ui: Scope, user = USER): Promise<void> {
  await field(ui, "用户名").fill(user.name);
  await field(ui, "密码").fill(user.password);
}

/** From the launcher, signed out. */
export async function openLogin(ui: Scope): Promise<void> {
  await ui.getByRole("heading", { name: "一念成光，万物可创。" }).waitFor();
  await button(ui, "登录").click();
  await button(ui, "更换服务器").waitFor();
}

/** On the login page. Null chooses 本机. */
export async function chooseServer(ui: Scope, address: string | null): Promise<void> {
  await button(ui, "更换服务器").click();
  const form = dialog(ui, "选择服务器");
  if (address === null) await form.getByRole("radio", { name: "本机" }).click();
  else await field(form, "服务器地址").fill(address);
  await submit(form, address === null ? "使用本机" : "连接");
}

/** Submits the login page's password form. */
export async function logIn(ui: Scope, user = USER): Promise<void> {
  await fillCredentials(ui, user);
  await button(ui, "登录").click();
}

export function greeting(ui: Scope, name: string): Target {
  return ui.getByText(`${name}，今天想创造点什么？`, { exact: true });
}

/** Answers the dialog of an account's first login. */
export async function introduce(ui: Scope, name = USER.name): Promise<void> {
  const form = dialog(ui, "欢迎来到 Makelore");
  await field(form, "姓名").fill(name);
  await submit(form, "开始使用");
}

/** From the login page of a fresh install to the launcher. Gives the recovery code. */
export async function createAccount(ui: Scope): Promise<string> {
  await fillCredentials(ui);
  await field(ui, "确认密码").fill(USER.password);
  await button(ui, "创建账号").click();
  const recoveryCode = await field(ui, "恢复码").innerText();
  await button(ui, "我已保存").click();
  await introduce(ui);
  return recoveryCode;
}

/** From the launcher, signed out, to Code. */
export async function signIn(ui: Scope, how: "登录" | "创建账号" = "登录"): Promise<void> {
  await openCode(ui);
  await (how === "登录" ? logIn(ui) : createAccount(ui));
  await openCode(ui);
}

export async function accountMenu(ui: Scope, item: string): Promise<void> {
  await ui.getByRole("button", { name: "账号：" }).click();
  await ui.getByRole("menuitem", { name: item, exact: true }).click();
}

/** With no work under way. Ends at the launcher. */
export async function signOut(ui: Scope): Promise<void> {
  await accountMenu(ui, "退出登录");
  await button(ui, "登录").waitFor();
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

/** An empty one, with no template. */
export async function fillProject(ui: Scope): Promise<Target> {
  await button(ui, "新建项目").click();
  const form = dialog(ui, "新建项目");
  await field(form, "项目名称").fill(PROJECT);
  await form.getByRole("radio", { name: "自定义项目" }).click();
  return form;
}

export async function fillAgent(ui: Scope): Promise<Target> {
  await button(ui, "新建智能体").click();
  const form = dialog(ui, "新建智能体");
  await field(form, "名称").fill(AGENT.name);
  await field(form, "职责说明").fill(AGENT.role);
  return form;
}

/** From an account's empty Code to an empty conversation. */
export async function setUpCode(ui: Scope, url: string, key = API_KEY): Promise<void> {
  await submit(await fillModelAccount(ui, url, key), "保存");
  await startCoding(ui);
}

/** From a fresh install to an empty conversation. */
export async function setUpConversation(ui: Scope, url: string, key = API_KEY): Promise<void> {
  await signIn(ui, "创建账号");
  await setUpCode(ui, url, key);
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

export async function openServices(ui: Scope): Promise<void> {
  await accountMenu(ui, "设置");
  await ui.getByRole("link", { name: "模型与服务" }).click();
}

/** On a page with the services panel, in the app or the console. Waits for the key's test. */
export async function addVendor(
  ui: Scope,
  { provider = "阿里云百炼", url, key }: { provider?: string; url: string; key: string },
): Promise<void> {
  await button(ui, "添加服务商").click();
  const form = dialog(ui, "添加服务商");
  await form.getByRole("combobox", { name: "服务商" }).click();
  await ui.getByRole("option", { name: provider }).click();
  await field(form, "接口地址").fill(url);
  await field(form, "API 密钥").fill(key);
  await submit(form, "保存");
  await ui.getByText("连接正常").waitFor();
}

/** From Code with a model and no project to an empty conversation. */
export async function startCoding(ui: Scope): Promise<void> {
  await submit(await fillProject(ui), "创建");
  await submit(await fillAgent(ui), "创建智能体");
  await composer(ui).waitFor();
}

export async function openSchool(ui: Scope): Promise<Target> {
  await button(ui, "保存到学校").click();
  return dialog(ui, "保存到学校");
}

/** Saves the current project, when nothing is in the way. */
export async function saveToSchool(ui: Scope): Promise<void> {
  const school = await openSchool(ui);
  await button(school, "保存当前项目").click();
  await school.getByText("已保存到学校。").waitFor();
  await submit(school, "关闭");
}

/** From the offer that an empty Code makes, or from the list that `openSchool` shows. */
export async function restoreFromSchool(ui: Scope, name = PROJECT): Promise<void> {
  await button(ui.getByRole("listitem", { name, exact: true }), "恢复").click();
  await ui.getByText(`已恢复“${name}”`).waitFor();
  await dialog(ui, "保存到学校").waitFor({ state: "hidden" });
}

/** Logs out at a school, up to the question about projects that it does not have. */
export async function askToSignOut(ui: Scope): Promise<Target> {
  await accountMenu(ui, "退出登录");
  const offer = dialog(ui, "先把项目保存到学校吗？");
  await offer.waitFor();
  return offer;
}

export async function signOutWithoutSaving(ui: Scope): Promise<void> {
  await submit(await askToSignOut(ui), "不保存，直接退出登录");
  await button(ui, "登录").waitFor();
}
