// What goes wrong in a first week. Each failure is explained in Chinese and loses nothing typed.

import { existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Reply } from "../doubles/model/index.ts";
import { test } from "./support/browser.ts";
import { expectEnded } from "./support/computer.ts";
import { API_KEY, lastSent } from "./support/fixtures.ts";
import { isAgentServer, kill } from "./support/processes.ts";
import {
  answered,
  button,
  dialog,
  field,
  fillModelAccount,
  openModelAccounts,
  PROJECT,
  send,
  setUpConversation,
  signIn,
  submit,
  timeline,
} from "./support/steps.ts";

const WISH = "做一个贪吃蛇网页";
const WRONG_KEY = "sk-wrong-0123456789abcdef";
const DONE = "做好了。";
const SAYS_DONE: Reply = { steps: [{ text: DONE }] };
const HELD: Reply = { steps: [{ text: "我先想想画面" }, { gate: "never" }] };

function runs(command: string): Reply {
  return { steps: [{ tool: "bash", args: { command } }] };
}

function draft(page: Page): Locator {
  return page.getByLabel("消息", { exact: true });
}

/** The newest error says what happened, then what to do, with no raw error outside 详情. */
async function expectExplained(page: Page, topic: RegExp): Promise<void> {
  const message = page.getByRole("alert").last().getByRole("paragraph").first();
  await expect(message).toHaveText(topic);
  await expect(message).toHaveText(/。.*(请|可以|即可)/);
  await expect(message).not.toHaveText(/[{}]|[a-z]+ [a-z]+ [a-z]+|error/i);
}

async function fixAccount(page: Page, label: string, value: string): Promise<void> {
  await button(page, "编辑").click();
  const form = dialog(page, "编辑模型账号");
  await field(form, label).fill(value);
  await submit(form, "保存");
  await page.goBack();
}

test("测试连接 explains a wrong key and an unreachable address", async ({
  app,
  page,
  model,
  deadUrl,
}) => {
  await signIn(page, "创建账号");
  const form = await fillModelAccount(page, model.baseUrl, WRONG_KEY);
  await button(form, "测试连接").click();
  await expectExplained(page, /密钥/);
  await app.screenshot("test-wrong-key");

  await field(form, "接口地址").fill(deadUrl);
  await button(form, "测试连接").click();
  await expectExplained(page, /连不上|无法连接/);
  expect(await form.getByRole("alert").innerText()).toMatch(/\n请求地址：http/);
  await app.screenshot("test-unreachable");
  expect(await field(form, "API 密钥").inputValue()).toBe(WRONG_KEY);
});

test("a wrong key keeps the draft and leads to the account", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.baseUrl, WRONG_KEY);
  await send(page, WISH);
  await expectExplained(page, /密钥/);
  await expect(draft(page)).toHaveValue(WISH);
  await page.getByText("详情", { exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("Incorrect API key provided: ***");
  await app.screenshot("wrong-key");
  expect(computer.filesHolding(WRONG_KEY)).toEqual([]);

  await button(page, "打开模型账号").click();
  await fixAccount(page, "API 密钥", API_KEY);
  await expect(draft(page)).toHaveValue(WISH);
  model.script([SAYS_DONE]);
  await button(page, "重试").click();
  await answered(page, DONE);
  await expect(draft(page)).toHaveValue("");
});

test("an unreachable address keeps the draft and leads to the account", async ({
  app,
  page,
  model,
  deadUrl,
}) => {
  await setUpConversation(page, deadUrl);
  await send(page, WISH);
  await timeline(page).getByRole("button", { name: "重试" }).waitFor();
  await app.screenshot("retrying");
  await expectExplained(page, /连不上|无法连接/);
  await expect(draft(page)).toHaveValue(WISH);
  await button(page, "打开模型账号").waitFor();
  await timeline(page).getByRole("button", { name: "未完成 · 用时" }).waitFor();
  await app.screenshot("unreachable");

  await button(page, "打开模型账号").click();
  await button(page, "编辑").click();
  const form = dialog(page, "编辑模型账号");
  await field(form, "接口地址").fill(model.baseUrl);
  await form.getByText("请重新填写密钥").waitFor();
  await app.screenshot("address-changed");
  await field(form, "API 密钥").fill(API_KEY);
  await submit(form, "保存");
  await page.goBack();
  model.script([SAYS_DONE]);
  await button(page, "重试").click();
  await answered(page, DONE);
});

test("a project that was moved can be found again, draft and all", async ({
  app,
  page,
  computer,
  model,
}) => {
  const [before, after] = [join(computer.projectsDir, PROJECT), join(computer.home, "搬走 的项目")];
  await setUpConversation(page, model.baseUrl);
  model.script([{ steps: [{ text: "你好呀。" }] }, SAYS_DONE]);
  await send(page, "你好");
  await answered(page, "你好呀。");
  await draft(page).fill(WISH);
  renameSync(before, after);
  await page.keyboard.press("Enter");
  await page.getByText("找不到项目文件夹").waitFor();
  await app.screenshot("project-missing");

  await button(page, "重新定位").click();
  const form = dialog(page, "重新定位项目");
  await field(form, "文件夹路径").fill(after);
  await submit(form, "打开");
  await expect(draft(page)).toHaveValue(WISH);
  await draft(page).press("Enter");
  await answered(page, DONE);
  expect(await lastSent(model)).toEqual(["user: 你好", "assistant: 你好呀。", `user: ${WISH}`]);
  expect(existsSync(before)).toBe(false);
});

test("code is coloured in the browser too", async ({ app, page, model }) => {
  await setUpConversation(page, model.baseUrl);
  model.script([{ steps: [{ text: "```cpp\nint led = 13; // 引脚\n```" }] }]);
  await send(page, "点亮一盏灯");
  await expect(page.getByText("// 引脚")).toHaveAttribute("style", /comment/);
  await app.screenshot("code-colours");
});

test("a killed agent server is explained and replaced", async ({ app, page, model }) => {
  await setUpConversation(page, model.baseUrl);
  model.script([HELD, SAYS_DONE]);
  await send(page, WISH);
  await timeline(page).getByText("我先想想画面").waitFor();
  await draft(page).fill("再加上计分");
  const servers = app.processes().filter(isAgentServer);
  expect(servers).toHaveLength(1);
  for (const { pid } of servers) kill(pid);

  await expectExplained(page, /智能体/);
  await expect(draft(page)).toHaveValue("再加上计分");
  await timeline(page).getByText("未完成", { exact: true }).waitFor();
  await app.screenshot("agent-server-killed");
  expect(await model.requests()).toHaveLength(1);

  await draft(page).press("Enter");
  await answered(page, DONE);
  expect(await lastSent(model)).toEqual([`user: ${WISH}`, "user: 再加上计分"]);
  expect(app.processes().filter(isAgentServer)).toHaveLength(1);
});

test("a command runs when allowed, and not when refused", async ({
  app,
  page,
  computer,
  model,
}) => {
  const project = join(computer.projectsDir, PROJECT);
  const approval = page.getByRole("region", { name: "等待确认" });
  await setUpConversation(page, model.baseUrl);
  model.script([runs("echo 一 > 允许.txt"), runs("echo 二 > 拒绝.txt"), SAYS_DONE]);
  await send(page, "建两个文件");
  await expect(approval).toContainText("echo 一 > 允许.txt");
  await app.screenshot("approval");
  expect(existsSync(join(project, "允许.txt"))).toBe(false);
  await button(approval, "允许").click();
  await expect(approval).toContainText("echo 二 > 拒绝.txt");
  await button(approval, "拒绝").click();
  await answered(page, DONE);
  await timeline(page).getByRole("button", { name: "已处理" }).click();
  await timeline(page).getByText("已拒绝", { exact: true }).waitFor();
  await app.screenshot("allowed-and-refused");

  expect(readFileSync(join(project, "允许.txt"), "utf8")).toBe("一\n");
  expect(existsSync(join(project, "拒绝.txt"))).toBe(false);
  expect((await lastSent(model)).at(-1)).toMatch(/^tool: .*没有允许/);
});

test("中止 stops an answer, a question and a command", async ({ app, page, model }) => {
  const stopped = page.getByRole("article").filter({ hasText: "已中止" });
  const sleepers = () => app.processes().filter(({ args }) => args[0] === "sleep");
  await setUpConversation(page, model.baseUrl);
  model.script([HELD, runs("ls"), runs("sleep 600 & sleep 600"), SAYS_DONE]);

  await send(page, WISH);
  await timeline(page).getByText("我先想想画面").waitFor();
  await button(page, "中止").click();
  await expect(stopped).toHaveCount(1);
  await expect(stopped).toContainText("我先想想画面");

  await send(page, "看看有哪些文件");
  await button(page, "允许").waitFor();
  await button(page, "中止").click();
  await expect(stopped).toHaveCount(2);
  await button(page, "允许").waitFor({ state: "hidden" });

  await send(page, "等一会儿");
  await button(page, "允许").click();
  await expect.poll(sleepers).toHaveLength(2);
  const running = sleepers();
  await button(page, "中止").click();
  await expect(stopped).toHaveCount(3);
  await expectEnded(running);
  await app.screenshot("aborted");

  await send(page, "继续");
  await answered(page, DONE);
});

test.describe("with no keyring", () => {
  test.use({ keyring: false });

  test("a key is forgotten at exit, until a key file is chosen", async ({
    app,
    page,
    computer,
    model,
  }) => {
    await setUpConversation(page, model.baseUrl);
    await app.restart();
    await signIn(page);
    await send(page, WISH);
    await expectExplained(page, /密钥/);
    await expect(draft(page)).toHaveValue(WISH);

    await openModelAccounts(page);
    await page.getByText("系统钥匙串不可用").waitFor();
    await button(page, "重新输入密钥").waitFor();
    await app.screenshot("no-keyring");
    await button(page, "改用密钥文件").click();
    await page.getByText("系统钥匙串不可用").waitFor({ state: "hidden" });
    await fixAccount(page, "API 密钥", API_KEY);

    await app.restart();
    await signIn(page);
    model.script([SAYS_DONE]);
    await send(page, WISH);
    await answered(page, DONE);
    expect(statSync(join(computer.dataDir, "vault.key")).mode & 0o777).toBe(0o600);
    expect(computer.filesHolding(API_KEY)).toEqual([]);
  });
});
