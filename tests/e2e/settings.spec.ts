// Settings: the proxy, what runs, what was synced, diagnostics, and moving to an empty computer.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { say, stall } from "../host/support/replies.ts";
import { test } from "./support/browser.ts";
import { API_KEY, lastSent } from "./support/fixtures.ts";
import { isAgentServer } from "./support/processes.ts";
import {
  accountMenu,
  answered,
  button,
  field,
  openCode,
  PROJECT,
  send,
  setUpConversation,
  signIn,
  timeline,
  USER,
} from "./support/steps.ts";
import { unzip } from "./support/zip.ts";

const PASSPHRASE = "一念成光，万物可创";
const PROXY_LOGIN = { username: "机房", password: "proxy-pass-4f1c9a" };

const section = (page: Page, name: string): Locator =>
  page.getByRole("region", { name, exact: true });
const row = (scope: Locator, text: string): Locator =>
  scope.getByRole("listitem").filter({ hasText: text });

async function openPage(page: Page, title: string): Promise<void> {
  await page.getByRole("navigation", { name: "设置" }).getByRole("link", { name: title }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
}

/** From anywhere that shows the account. */
async function openSettings(page: Page, title: string): Promise<void> {
  await accountMenu(page, "设置");
  await openPage(page, title);
}

test.describe("behind a proxy", () => {
  test.use({ proxyLogin: PROXY_LOGIN });

  test("it is set before any login, tested, and used by the agent", async ({
    app,
    page,
    computer,
    model,
    httpProxy,
  }) => {
    const url = httpProxy.route("models.test", model.baseUrl);
    await button(page, "设置").click();
    await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
      "Makelore",
      "网络",
      "存储与备份",
      "运行状态",
      "关于",
    ]);
    await expect(page.getByRole("radio", { name: "跟随系统" })).toBeChecked();
    await app.screenshot("network-signed-out");

    await page.getByRole("radio", { name: "手动设置" }).click();
    await field(page, "代理地址").fill(httpProxy.url.replace("http:", "socks5:"));
    await button(page, "保存").click();
    await expect(section(page, "代理").getByRole("alert")).toContainText("HTTP");
    await app.screenshot("proxy-refused");

    await field(page, "代理地址").fill(httpProxy.url);
    await field(page, "要测试的地址").fill(url);
    await button(page, "保存并测试").click();
    await expect(section(page, "测试连接")).toContainText("用户名和密码");
    await field(page, "代理用户名").fill(PROXY_LOGIN.username);
    await field(page, "代理密码").fill(PROXY_LOGIN.password);
    await button(page, "保存并测试").click();
    await expect(section(page, "测试连接")).toContainText("连接成功");
    expect(httpProxy.takeRequests().at(-1)).toMatchObject({
      host: "models.test",
      outcome: "passed",
    });
    await app.screenshot("proxy-tested");

    await app.restart();
    await setUpConversation(page, url);
    httpProxy.takeRequests();
    model.script([say("经过代理的回答")]);
    await send(page, "你好");
    await answered(page, "经过代理的回答");
    expect(httpProxy.takeRequests()).toMatchObject([{ host: "models.test", outcome: "passed" }]);

    await openSettings(page, "网络");
    await expect(field(page, "代理密码")).toHaveValue("");
    await expect(field(page, "代理密码")).toHaveAttribute("placeholder", /已保存/);
    await app.quit();
    expect(computer.filesHolding(PROXY_LOGIN.password)).toEqual([]);
  });
});

test("a run shows in 运行状态, then in 问答同步, and the diagnostics hold no secret", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.baseUrl);
  await openSettings(page, "个人资料");
  await expect(page.getByLabel("姓名")).toHaveValue(USER.name);
  await app.screenshot("profile");
  await openPage(page, "账号与安全");
  await app.screenshot("account");
  await openPage(page, "问答同步");
  await page.getByText("还没有发送过问答").waitFor();
  await app.screenshot("sync-empty");
  await button(page, "返回").click();

  model.script([stall("每吃一个加一分。\n\n```js\nscore += 1;\n```\n\n撞墙就结束。")]);
  await send(page, "贪吃蛇怎么计分？");
  await timeline(page).getByText("每吃一个加一分。").waitFor();
  await openSettings(page, "运行状态");
  const working = row(section(page, "后台任务"), "进行中");
  await expect(working.first()).toContainText("Makelore Code");
  const agentServer = app.processes().find(isAgentServer);
  await expect(row(section(page, "进程"), `进程号 ${agentServer?.pid}`)).toContainText("MB");
  await app.screenshot("performance");
  model.release("go");
  await expect(working).toHaveCount(0);

  await page.getByRole("switch", { name: "安全模式" }).click();
  await page.getByText("下次启动时进入安全模式。").waitFor();

  await openPage(page, "存储与备份");
  await button(page, "清理缓存").click();
  await page.getByText("缓存已清理。").waitFor();

  await openPage(page, "问答同步");
  const record = row(section(page, "最近的记录"), PROJECT);
  await expect(record).toContainText("已发送");
  await app.screenshot("sync");
  await record.click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    "我贪吃蛇怎么计分？",
    /每吃一个加一分。\s+撞墙就结束。$/,
  ]);
  await app.screenshot("sync-record");
  await page.keyboard.press("Escape");

  await openPage(page, "模型与服务");
  await expect(section(page, "模型账号")).toContainText("double-chat");
  await app.screenshot("models");

  await openPage(page, "关于");
  await page.getByText("Apache-2.0").waitFor();
  await app.screenshot("about");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "导出诊断包").click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/^Makelore-诊断-\d{8}-\d{4}\.zip$/);
  const unpacked = unzip(computer, readFileSync(await download.path()));
  await button(page, "返回").click();
  await answered(page, "撞墙就结束。");

  await app.quit();
  expect(readdirSync(unpacked)).toContain("logs");
  expect([API_KEY, USER.password].flatMap((secret) => computer.filesHolding(secret))).toEqual([]);
  expect(
    computer.filesHolding("贪吃蛇怎么计分").filter((file) => file.startsWith(unpacked)),
  ).toEqual([]);
});

test("a backup brings the account, the key and a conversation to an empty computer", async ({
  app,
  page,
  computer,
  model,
}) => {
  const backup = join(computer.home, "我的 备份.zip");
  await setUpConversation(page, model.baseUrl);
  model.script([say("先画一个棋盘。"), say("再画一条蛇。")]);
  await send(page, "做一个贪吃蛇");
  await answered(page, "先画一个棋盘。");

  await test.step("back up", async () => {
    await openSettings(page, "存储与备份");
    await button(page, "打开数据文件夹").click();
    await expect.poll(() => computer.opened()).toEqual([computer.dataDir]);
    await expect(row(section(page, "占用的空间"), "合计")).toContainText(computer.dataDir);
    await app.screenshot("storage");

    await button(page, "创建备份").click();
    const form = page.getByRole("dialog", { name: "创建备份" });
    await field(form, "备份口令").fill(PASSPHRASE);
    await field(form, "再输一次").fill(PASSPHRASE);
    await field(form, "保存到").fill(backup);
    await app.screenshot("backup");
    await button(form, "开始备份").click();
    await form.getByText("备份好了").waitFor();
    await app.screenshot("backup-done");
  });

  await app.quit();
  unzip(computer, readFileSync(backup));
  expect(computer.filesHolding(API_KEY)).toEqual([]);
  for (const folder of [computer.dataDir, computer.projectsDir])
    rmSync(folder, { recursive: true });
  // With the keyring out of reach too, the key can only come from the backup.
  computer.setEnv({ DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(computer.home, "no-bus")}` });
  await app.start();

  await test.step("restore, signed out", async () => {
    await openCode(page);
    await button(page, "从备份恢复").click();
    await expect(page.getByRole("button", { name: "创建备份" })).toBeDisabled();
    await button(page, "从备份恢复").click();
    const form = page.getByRole("dialog", { name: "从备份恢复" });
    await field(form, "备份文件").fill(join(computer.home, "没有这个.zip"));
    await button(form, "下一步").click();
    await form.getByRole("alert").waitFor();
    await field(form, "备份文件").fill(backup);
    await button(form, "下一步").click();
    await expect(form).toContainText(PROJECT);

    await field(form, "备份口令").fill("记错了的那个口令");
    await button(form, "恢复").click();
    await expect(form.getByLabel("备份口令")).toHaveAttribute("aria-invalid", "true");
    await app.screenshot("restore-wrong-passphrase");
    await field(form, "备份口令").fill(PASSPHRASE);
    await button(form, "恢复").click();
    await button(form, "改用密钥文件").waitFor();
    await app.screenshot("restore-no-keyring");
    await button(form, "改用密钥文件").click();
    await expect(form.getByRole("alert")).toHaveCount(0);
    await button(form, "恢复").click();
    await form.getByText("重启 Makelore 后生效").waitFor();
    await app.screenshot("restore-done");
  });

  await app.restart();
  await signIn(page);
  await timeline(page).getByText("先画一个棋盘。").waitFor();
  await send(page, "然后呢？");
  await answered(page, "再画一条蛇。");
  expect(await lastSent(model)).toEqual([
    "user: 做一个贪吃蛇",
    "assistant: 先画一个棋盘。",
    "user: 然后呢？",
  ]);
  expect(readdirSync(computer.projectsDir)).toEqual([PROJECT]);
});
