// Reading and tending a project's memory by hand.

import { existsSync, mkdirSync, rmSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { expect, type Page } from "@playwright/test";
import { writeFiles } from "../agent-tools/panel.ts";
import { test } from "../support/browser.ts";
import { button, field, setUpConversation, submit } from "../support/steps.ts";
import { card, GAME, openMemory, projectFile, readProjectFile, showView } from "./cards.ts";

const rows = (page: Page) =>
  page.getByRole("list", { name: "卡片", exact: true }).getByRole("listitem");
const article = (page: Page, name: string) => page.getByRole("article", { name, exact: true });

async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.getByRole("combobox", { name: label }).last().click();
  await page.getByRole("option", { name: new RegExp(`^${option}`) }).click();
}

async function menu(page: Page, item: string): Promise<void> {
  await button(page.getByRole("article"), "更多操作").click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("cards are searched, read, drawn, edited and removed", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.baseUrl);
  await openMemory(page);
  await button(page, "开启项目记忆").click();
  await button(page, "写第一张卡片").waitFor();
  const search = field(page, "搜索记忆");
  const score = article(page, "计分模块");
  const graph = page.getByRole("region", { name: "关系图" });

  await test.step("the list follows other programs, and a search says why it matched", async () => {
    writeFiles(computer, GAME);
    await expect(rows(page)).toHaveCount(7);
    await choose(page, "类型", "功能");
    await expect(rows(page)).toHaveCount(2);
    await choose(page, "类型", "所有类型");
    await search.fill("ＣＡＮＶＡＳ");
    await expect(rows(page).first()).toContainText("棋盘");
    await search.fill("量子力学");
    await button(page, "显示全部卡片").click();
    await expect(search).toHaveValue("");
    await search.fill("记分员");
    await expect(rows(page).first()).toContainText(/计分模块.*别名/);
    await score.getByRole("region", { name: "影响" }).waitFor();
    await app.screenshot("search");
    await search.fill("");
    await expect(rows(page)).toHaveCount(7);
  });

  await test.step("a card leads to its files, its links and what it affects", async () => {
    await rows(page).getByText("计分模块").click();
    await button(score, "src/计 分.js").click();
    await expect(page.getByRole("dialog", { name: "计 分.js" })).toContainText(
      "export let score = 0;",
    );
    await app.screenshot("source-file");
    await submit(page.getByRole("dialog", { name: "计 分.js" }), "关闭");
    await score.getByRole("paragraph").getByRole("link", { name: "棋盘" }).click();
    const impact = article(page, "棋盘").getByRole("region", { name: "影响" });
    await expect(impact).toContainText("排行榜依赖“计分模块”");
    await app.screenshot("impact");
  });

  await test.step("the graph is labelled, and works by keyboard", async () => {
    await showView(page, "关系图");
    await expect(graph.getByRole("img", { name: "排行榜 依赖 计分模块" })).toContainText("依赖");
    await expect(graph.getByRole("button", { name: "加上音效" })).toBeInViewport({ ratio: 1 });
    await app.screenshot("graph");
    await page.getByRole("button", { name: "新建卡片" }).focus();
    await page.keyboard.press("Tab");
    await expect(graph.locator("button[aria-pressed]").first()).toBeFocused();
    await graph.getByRole("button", { name: "排行榜" }).press("Enter");
    await button(page, "只看它周围").click();
    await page.getByText("“排行榜”周围的").waitFor();
    await expect(graph.getByRole("button", { name: "计分模块" })).toBeInViewport();
    await expect(graph.getByRole("button", { name: "加上音效" })).toHaveCount(0);
    await app.screenshot("graph-around");
    await button(page, "打开卡片").click();
    await article(page, "排行榜").waitFor();
  });

  await test.step("a new card is linked by searching, and is not lost by a slip", async () => {
    await button(page, "新建卡片").click();
    const form = page.getByRole("dialog", { name: "新建卡片" });
    await field(form, "内容").fill("每得 50 分加快一档，最多五档。");
    await button(form, "保存").click();
    await form.getByText("请写一个标题。").waitFor();
    await field(form, "标题").fill("越来越快");
    await page.keyboard.press("Escape");
    await submit(page.getByRole("alertdialog"), "取消");
    await choose(page, "类型", "规则");
    await field(form, "标签").fill("玩法，难度");
    await field(form, "添加关联").fill("计分");
    await form.getByRole("button", { name: "计分模块" }).click();
    await choose(page, "和“计分模块”的关系", "依赖");
    await expect(page.getByRole("listbox")).toHaveCount(0);
    await app.screenshot("editor");
    await submit(form, "保存");
    const made = article(page, "越来越快");
    await expect(made).toContainText("每得 50 分加快一档");
    await expect(made.getByRole("region", { name: "关联" })).toContainText("依赖计分模块");
  });

  await test.step("a change elsewhere costs neither side its words", async () => {
    await rows(page).getByText("加上音效").click();
    await button(article(page, "加上音效"), "编辑").click();
    const form = page.getByRole("dialog", { name: "编辑卡片" });
    await field(form, "内容").fill("撞墙时也响一声。");
    writeFiles(computer, card("task.sound", "加上音效", "同桌说要有背景音乐。", "tags: [声音]"));
    await button(form, "保存").click();
    await expect(form.getByRole("status")).toContainText("同桌说要有背景音乐。");
    await expect(form.getByLabel("内容")).toHaveValue("撞墙时也响一声。");
    await app.screenshot("conflict");
    await submit(form, "用我的版本保存");
    expect(readProjectFile(computer, ".pmem/tasks/sound.md")).toMatch(/声音.*撞墙时也响一声。/s);
  });

  await test.step("archiving keeps the file, and deleting does not", async () => {
    const file = projectFile(computer, ".pmem/tasks/sound.md");
    await expect(article(page, "加上音效")).toContainText("撞墙时也响一声。");
    await menu(page, "归档");
    await page.getByText("这张卡片已归档").waitFor();
    await showView(page, "已归档");
    await expect(rows(page)).toContainText(["加上音效"]);
    await expect(rows(page)).toHaveCount(1);
    expect(existsSync(file)).toBe(true);
    await menu(page, "删除");
    await app.screenshot("delete");
    await submit(page.getByRole("alertdialog"), "删除");
    await expect(rows(page)).toHaveCount(0);
    expect(existsSync(file)).toBe(false);
  });

  await test.step("a broken card is reported with its line, until it is gone", async () => {
    writeFiles(computer, {
      ...card("risk.merge", "合并坏了", "<<<<<<< HEAD\n甲\n=======\n乙\n>>>>>>> other"),
      ...card("feature.skin", "皮肤", "可以换颜色。", "depends_on: [module.shop]"),
    });
    await showView(page, "问题");
    const problems = page.getByRole("list", { name: "问题" });
    await button(problems, ".pmem/risks/merge.md 第 8 行").click();
    await expect(page.getByRole("dialog", { name: "merge.md" })).toContainText("<<<<<<< HEAD");
    await submit(page.getByRole("dialog", { name: "merge.md" }), "关闭");
    await app.screenshot("problems");
    for (const path of ["risks/merge.md", "features/skin.md"])
      rmSync(projectFile(computer, `.pmem/${path}`));
    await expect(page.getByText("merge.md")).toHaveCount(0);
    await button(page, "重建索引").click();
    await page.getByText("索引已重建").waitFor();
  });

  await test.step("a large graph stays readable, and a small window usable", async () => {
    for (let level = 1; level <= 60; level++) {
      const needs = level > 3 ? `feature.level${Math.floor(level / 3)}` : "module.board";
      writeFiles(
        computer,
        card(`feature.level${level}`, `第 ${level} 关`, "多一堵墙。", `depends_on: [${needs}]`),
      );
    }
    await showView(page, "关系图");
    await page.getByText("共 67 张卡片").waitFor();
    await showView(page, "卡片");
    await showView(page, "关系图");
    await expect(graph.locator("button[aria-pressed]")).toHaveCount(40);
    await app.screenshot("graph-large");
    await page.getByRole("button", { name: "缩小" }).focus();
    await page.keyboard.press("Shift+Tab");
    await expect(graph.locator("button[aria-pressed]:focus")).toBeInViewport({ ratio: 0.9 });

    await page.setViewportSize({ width: 960, height: 600 });
    await openMemory(page);
    await page.getByRole("button", { name: "显示更多（还有 17 张）" }).click();
    await expect(rows(page)).toHaveCount(67);
    await rows(page).getByText("计分模块", { exact: true }).click();
    await score.waitFor();
    await app.screenshot("small-window");
  });

  expect(await model.requests()).toEqual([]);
});

const LORE = `
CREATE TABLE nodes (id TEXT PRIMARY KEY, type, title, body, status, metadata_json, created_at, updated_at);
CREATE TABLE edges (from_id, to_id, relation, metadata_json, created_at);
CREATE TABLE audit_log (id INTEGER PRIMARY KEY, timestamp, tool, op, node_id, input_bytes, output_bytes, error);
INSERT INTO nodes VALUES
  ('shop', 'module', '商店', '卖皮肤。', 'active', NULL, '2026-01-10T08:00:00+00:00', '2026-01-10T08:00:00+00:00'),
  ('buy', 'flow', '购买', '用金币换。', 'active', NULL, '2026-01-10T08:00:00+00:00', '2026-01-10T08:00:00+00:00');
INSERT INTO edges VALUES ('buy', 'shop', 'part_of', NULL, '2026-01-10T08:00:00+00:00');`;

test("what Lore recorded is offered for import", async ({ app, page, computer, model }) => {
  await setUpConversation(page, model.baseUrl);
  mkdirSync(projectFile(computer, ".lore"));
  const lore = new DatabaseSync(projectFile(computer, ".lore/lore.db"));
  lore.exec(LORE);
  lore.close();
  await openMemory(page);
  await button(page, "开启并导入").waitFor();
  await app.screenshot("lore");
  await button(page, "开启并导入").click();
  await page.getByText("已导入 2 张卡片、1 条关联").waitFor();
  await rows(page).getByText("购买").click();
  await expect(article(page, "购买").getByRole("region", { name: "关联" })).toContainText(
    "属于商店",
  );
  await expect(page.getByText("Lore 记下的内容")).toHaveCount(0);
});
