// A game in the preview keeps its score in the data service, through the real SDK.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { say, use, write } from "../../host/support/replies.ts";
import { expectShown, expectTitle, panelOf, webPage } from "../agent-tools/panel.ts";
import { test } from "../support/browser.ts";
import { answered, button, PROJECT, send, setUpConversation } from "../support/steps.ts";
import {
  ACTS,
  close,
  confirm,
  expectFocusIn,
  openPlugin,
  openPlugins,
  perform,
  promptOfNextTurn,
  requestOf,
} from "./page.ts";

const GAME = webPage(
  "加载中",
  "mint",
  `<h1>点一下，得 120 分</h1>
<script src="makelore-data.js"></script>
<script>
  const scores = makeloreData.collection("scores");
  const failed = (error) => say(error.code);
  scores.get("小明").then((saved) => say(saved ? "最高 " + saved.value.best : "还没有分数"), failed);
  onclick = () => scores.put("小明", { best: 120 }).then(() => say("已保存"), failed);
</script>`,
);

test("a score is saved, read back, viewed and cleared", async ({ app, page, model }) => {
  await setUpConversation(page, model.baseUrl);
  const data = page
    .getByRole("dialog", { name: "开发数据" })
    .filter({ hasText: "发布后的作品用不到" });
  const scores = data.getByRole("listitem", { name: "scores" });
  async function reloadShows(title: string): Promise<void> {
    await button(panelOf(page), "刷新").click();
    await expectTitle(page, title);
  }

  await test.step("the plugin is taken through its acts, and has no data yet", async () => {
    const drawer = await openPlugin(page, "开发数据");
    for (const act of ACTS) await perform(drawer, act);
    await app.screenshot("plugin");
    await button(drawer, "查看数据").click();
    await data.getByText("还没有数据").waitFor();
    await app.screenshot("empty");
    await expectFocusIn(data);
    await close(data);
  });

  await test.step("the agent configures it once the user agrees, and copies the SDK", async () => {
    const prompt = await promptOfNextTurn(page, model);
    const [, skill = ""] = /^- .*存档.*（(.*SKILL\.md)）$/m.exec(prompt) ?? [];
    const sdk = readFileSync(join(dirname(skill), "assets/makelore-data.js"), "utf8");
    const collections = [{ name: "scores", description: "每位玩家的最高分" }];
    model.script([
      use({ tool: "data_configure", args: { collections } }),
      use(write("makelore-data.js", sdk), write("index.html", GAME)),
      say("分数会存到你的账号里。"),
    ]);
    await send(page, "把最高分存到我的账号里");
    await expect(requestOf(page)).toContainText(/scores.*每位玩家的最高分/);
    await app.screenshot("configure");
    await button(requestOf(page), "创建").click();
    await answered(page, "分数会存到你的账号里。");
  });

  await test.step("the page saves a score, and has it after a reload", async () => {
    await button(page.getByRole("navigation"), "预览").click();
    await expectShown(page, "还没有分数", "mint");
    await page.getByRole("application", { name: "网页" }).click();
    await expectTitle(page, "已保存");
    await reloadShows("最高 120");
    await openPlugins(page);
    await page.getByText("已生效").waitFor();
    await app.screenshot("beside-preview");
  });

  await test.step("the user reads it, and clears the collection and then the project", async () => {
    await button(page, "开发数据").click();
    await expect(data.getByRole("region", { name: PROJECT })).toContainText("记录 1 / 1000");
    await scores.getByRole("button", { name: "scores" }).click();
    await expect(scores.getByRole("listitem")).toHaveText([/小明.*\{"best":120\}/]);
    await app.screenshot("documents");
    await button(scores, "清空").click();
    await expect(page.getByRole("alertdialog")).toContainText("1 条记录会被永久删除");
    await app.screenshot("clear");
    await confirm(page, "清空");
    await scores.getByText("还没有记录").waitFor();
    await expectFocusIn(data);
    await close(data);
    await reloadShows("还没有分数");

    await button(page, "开发数据").click();
    await button(data, "删除全部数据").click();
    await confirm(page, "删除全部数据");
    await data.getByText("还没有数据").waitFor();
    await close(data);
    await reloadShows("notFound");
  });
});
