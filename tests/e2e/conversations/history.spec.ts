// Keeping many conversations in order, and finding things in them again.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import type { ModelDouble } from "../../doubles/model/index.ts";
import {
  answered,
  button,
  field,
  PROJECT,
  send,
  setUpConversation,
  signIn,
  submit,
} from "../support/steps.ts";
import { draft, held, log, openConversation, startConversation, test } from "./chat.ts";

const row = (page: Page, title: string) =>
  page.getByRole("navigation").getByRole("group", { name: title });

async function pick(page: Page, title: string, item: string): Promise<void> {
  await row(page, title).getByRole("link").click({ button: "right" });
  await page.getByRole("menuitem", { name: item }).click();
  await expect(page.getByRole("menu")).toHaveCount(0);
}

async function ask(
  page: Page,
  model: ModelDouble,
  question: string,
  answer: string,
): Promise<void> {
  model.script([{ steps: [{ text: answer }] }]);
  await send(page, question);
  await answered(page, answer.slice(-8));
}

test("conversations are renamed, marked, exported, archived and deleted", async ({
  app,
  page,
  model,
}) => {
  await setUpConversation(page, model.origin);
  await ask(page, model, "做一个时钟", "时钟做好了。");
  const unread = (title: string) => row(page, title).getByRole("img", { name: "未读" });

  await test.step("a run that ends out of sight is unread until it is opened", async () => {
    await startConversation(page);
    model.script([held("away", "我想想。", "画板做好了。")]);
    await send(page, "做一个画板");
    await log(page).getByText("我想想。").waitFor();
    await openConversation(page, "做一个时钟");
    model.release("away");
    await unread("做一个画板").waitFor();
    await button(row(page, "做一个时钟"), "更多操作").click();
    await page.getByRole("menu").waitFor();
    await app.screenshot("menu");
    await page.getByRole("menuitem", { name: "重命名" }).click();
  });

  await test.step("a name is changed in place", async () => {
    await expect(page.getByLabel("对话名称")).toBeFocused();
    await page.keyboard.insertText("时钟/第一版");
    await app.screenshot("rename");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("时钟/第一版");
    await pick(page, "做一个画板", "重命名");
    await page.keyboard.insertText("不要这个名字");
    await page.keyboard.press("Escape");
    await openConversation(page, "做一个画板");
    await expect(unread("做一个画板")).toBeHidden();
    await pick(page, "时钟/第一版", "标为未读");
    await unread("时钟/第一版").waitFor();
  });

  await test.step("both exports hold the conversation", async () => {
    for (const [format, extension] of [
      ["导出为 Markdown", "md"],
      ["导出为网页", "html"],
    ] as const) {
      const saving = page.waitForEvent("download");
      await pick(page, "时钟/第一版", format);
      const saved = await saving;
      expect(saved.suggestedFilename()).toBe(`时钟_第一版.${extension}`);
      expect(readFileSync(await saved.path(), "utf8")).toMatch(/做一个时钟.*时钟做好了。/s);
    }
  });

  await test.step("the archive lasts through a restart, and gives back", async () => {
    await pick(page, "做一个画板", "归档");
    await page.getByText("这个对话已归档").waitFor();
    await expect(draft(page)).toBeFocused();
    await app.restart();
    await signIn(page);
    await log(page).getByText("时钟做好了。").waitFor();
    await expect(row(page, "做一个画板")).toBeHidden();
    await button(page, "已归档（1）").click();
    await openConversation(page, "做一个画板");
    await log(page).getByText("画板做好了。").waitFor();
    await app.screenshot("archived");
    await pick(page, "做一个画板", "恢复");
    await expect(page.getByText("已归档")).toHaveCount(0);
  });

  await test.step("deleting says what is lost, and moves on", async () => {
    await pick(page, "做一个画板", "删除");
    const warning = page.getByRole("alertdialog");
    await expect(warning).toContainText("永久删除");
    await app.screenshot("delete");
    await submit(warning, "删除");
    await log(page).getByText("时钟做好了。").waitFor();
    await expect(page.getByRole("navigation").getByRole("group")).toHaveText(["时钟/第一版"]);
  });
});

test("the palette runs commands, and finds a turn in another project", async ({
  app,
  page,
  model,
}) => {
  await setUpConversation(page, model.origin);
  await ask(page, model, "做一个小夜灯", "先把 LED 接到第 13 号引脚，再串联一个电阻来保护它。");
  await ask(page, model, "电阻要多大？", `${"要看电压和电流。\n\n".repeat(40)}用 220 欧姆就好。`);
  const search = page.getByRole("combobox", { name: "搜索" });
  const options = page.getByRole("option");

  async function run(words: string): Promise<void> {
    await page.keyboard.press("Control+k");
    await search.fill(words);
    await expect(options.first()).toContainText(words);
    await search.press("Enter");
    await expect(search).toBeHidden();
  }

  await test.step("commands", async () => {
    await button(page, "搜索").click();
    await expect(search).toBeFocused();
    await app.screenshot("palette");
    await search.press("ArrowDown");
    await search.press("Enter");
    await button(page, "收起文件面板").click();
    await run("查看文件改动");
    await page.getByText("还没有改动").waitFor();
    await submit(page.getByRole("dialog"), "关闭");
    await run("新建对话");
    await expect(page.getByLabel("消息", { exact: true })).toBeFocused();
    await run("新建项目");
    const form = page.getByRole("dialog", { name: "新建项目" });
    await expect(form.getByLabel("项目名称")).toBeFocused();
    await field(form, "项目名称").fill("别的项目");
    await submit(form, "创建");
    await page.getByText("给项目添一个智能体").waitFor();
  });

  await test.step("two characters, full-width letters and nothing", async () => {
    await page.keyboard.press("Control+k");
    await search.fill("没有的词");
    await page.getByText("没有找到“没有的词”").waitFor();
    await search.fill("电阻");
    await expect(options.locator("mark")).toHaveText(["电阻", "电阻"]);
    await app.screenshot("search");
    await search.fill("ｌｅｄ");
    await expect(options.locator("mark")).toHaveText(["LED"]);
    await expect(options).toContainText(PROJECT);
    await search.press("Enter");
    await expect(log(page).getByText("第 13 号引脚")).toBeInViewport();
    await app.screenshot("found");
  });

  await test.step("switching projects", async () => {
    await run("别的项目");
    await expect(page.getByRole("button", { name: "切换项目" })).toContainText("别的项目");
  });
});
