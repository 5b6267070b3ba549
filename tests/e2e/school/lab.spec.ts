// One key for one person, and a pupil who never sits at the same computer twice.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { HONG, joinSchool } from "../accounts/people.ts";
import { BrowserApp, test } from "../support/browser.ts";
import { Computer } from "../support/computer.ts";
import {
  answered,
  askToSignOut,
  button,
  chooseServer,
  dialog,
  field,
  logIn,
  openCode,
  openLogin,
  openModelAccounts,
  openSchool,
  openServices,
  PROJECT,
  restoreFromSchool,
  saveToSchool,
  send,
  signIn,
  signOutWithoutSaving,
  startCoding,
  submit,
  timeline,
} from "../support/steps.ts";

const row = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

/** The page of each copy of the project on a computer. */
function pagesOn({ projectsDir }: Computer): string[] {
  const paths = readdirSync(projectsDir, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => path.endsWith("index.html")).map((path) => join(projectsDir, path));
}

test("one key on 本机 fills every slot, and Code works at once", async ({
  app,
  page,
  computer,
  vendor,
}) => {
  await signIn(page, "创建账号");
  await button(page, "去粘贴密钥").waitFor();
  await app.screenshot("no-model");
  await button(page, "去粘贴密钥").click();
  await field(page, "阿里云百炼 API 密钥").fill("sk-mistyped");
  await app.screenshot("one-key");

  await test.step("a wrong key shows at once, and can be replaced", async () => {
    await page.getByText("高级设置").click();
    await field(page, "接口地址").fill(vendor.dashScopeUrl);
    await button(page, "保存密钥").click();
    await row(page, "对话").getByText("有故障").waitFor();
    await expect(page.getByText("开始编程")).toHaveCount(0);
    await app.screenshot("wrong-key");
    await button(row(page, "阿里云百炼"), "更换密钥").click();
    await field(page, "API 密钥").fill(vendor.key);
    await app.screenshot("vendor");
    await submit(dialog(page, "编辑服务商"), "保存");
    await row(page, "对话").getByText("连接正常").waitFor();
    await button(page, "开始编程").waitFor();
    await app.screenshot("filled");
  });

  await test.step("every slot has a model, which can be tested and priced", async () => {
    await expect(page.getByText("未开通", { exact: true })).toHaveCount(0);
    for (const ability of ["语音识别", "语音合成"]) {
      await button(row(page, ability), "测试连接").click();
      await row(page, ability).getByText("连接正常").waitFor();
    }
    await button(row(page, "对话"), "选择模型").click();
    const form = page.getByRole("dialog", { name: "对话模型" });
    const first = form.getByRole("listitem").first();
    await first.getByText("高级设置").click();
    await field(first, "每千 token 输出（点）").fill("2");
    await app.screenshot("models");
    await submit(form, "保存");
    await page.getByText("每千 token 输出 2 点").waitFor();
  });

  await test.step("Code uses it, and the use is counted", async () => {
    await button(page, "开始编程").click();
    await openModelAccounts(page);
    await expect(row(page, "本机服务")).toBeVisible();
    await app.screenshot("account");
    await startCoding(page);
    vendor.script([{ steps: [{ text: "你好呀。" }], usage: { input: 1000, output: 1000 } }]);
    await send(page, "你好");
    await answered(page, "你好呀。");
    await openServices(page);
    const chart = page.getByRole("figure", { name: "用量图" });
    await expect(chart).toContainText("2.2 点 · 1 次");
    await chart.scrollIntoViewIfNeeded();
    await app.screenshot("usage");
  });

  await button(page, "打开管理台").click();
  await expect
    .poll(() => computer.opened())
    .toEqual([expect.stringContaining("/console/#ticket=")]);
});

test("work follows a pupil between computers, and neither overwrites the other", async ({
  app,
  page,
  browser,
  computer,
  school,
  vendor,
}) => {
  const admin = await school.admin();
  await admin.addVendor(vendor);
  await joinSchool(page, school);
  await admin.changePerson(HONG.name, { allowance: 20 });

  await test.step("she codes with the school's model", async () => {
    await openCode(page);
    await startCoding(page);
    await page.getByText("剩余 20 点").waitFor();
    vendor.script([
      { steps: [{ tool: "write", args: { path: "index.html", content: "第一版" } }] },
      { steps: [{ text: "做好了。" }], usage: { input: 100, output: 1940 } },
    ]);
    await send(page, "做一个网页");
    await answered(page, "做好了。");
    await page.getByText("剩余 18 点").waitFor();
    await app.screenshot("points");
    await openServices(page);
    await page.getByRole("figure", { name: "用量图" }).waitFor();
    await expect(page.getByText("打开管理台")).toHaveCount(0);
    await app.screenshot("pupil-services");
    await button(page, "返回").click();
  });

  await test.step("logging out offers to save", async () => {
    await timeline(page).waitFor();
    const offer = await askToSignOut(page);
    await app.screenshot("log-out");
    await submit(offer, "保存并退出登录");
    await openLogin(page);
    await logIn(page, HONG);
    await openCode(page);
  });

  const other = new Computer();
  const there = await browser.newPage();
  try {
    const otherApp = new BrowserApp(there, other);
    await test.step("a wiped computer offers it back, with its conversation", async () => {
      await otherApp.start();
      await openLogin(there);
      await chooseServer(there, school.address);
      await logIn(there, HONG);
      await openCode(there);
      await row(there, PROJECT).waitFor();
      await otherApp.screenshot("wiped");
      await restoreFromSchool(there);
      await timeline(there).getByText("做好了。").waitFor();
      for (const path of pagesOn(other)) writeFileSync(path, "机房改的");
      await saveToSchool(there);
    });
    await otherApp.quit();
  } finally {
    await there.close();
    await other.dispose();
  }

  await test.step("the first computer's save asks, and keeps both", async () => {
    for (const path of pagesOn(computer)) writeFileSync(path, "家里改的");
    const locker = await openSchool(page);
    await locker.getByText("两边都有改动").waitFor();
    await button(locker, "保存当前项目").click();
    await button(locker, "两份都保留").waitFor();
    await app.screenshot("conflict");
    await button(locker, "两份都保留").click();
    await locker.getByText("已保存到学校。").waitFor();
    await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(2);
    await app.screenshot("locker");
    await restoreFromSchool(page);
    await page.getByRole("button", { name: /切换项目.*恢复/ }).waitFor();
    const versions = pagesOn(computer).map((path) => readFileSync(path, "utf8"));
    expect(versions.sort()).toEqual(["家里改的", "机房改的"]);
  });

  await test.step("with the server down, she is told and can still leave", async () => {
    for (const path of pagesOn(computer)) writeFileSync(path, "又改了");
    await school.stop();
    const offer = await askToSignOut(page);
    await button(offer, "保存并退出登录").click();
    await offer.getByText("没有保存成功").waitFor();
    await app.screenshot("server-down");
    await submit(offer, "取消");
    await signOutWithoutSaving(page);
  });
});
