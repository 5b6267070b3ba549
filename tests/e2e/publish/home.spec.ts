// One person at home, with no registry in reach: from a template to a link and a file.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type FrameLocator, type Page } from "@playwright/test";
import sharp from "sharp";
import { draw } from "../../doubles/media/pictures.ts";
import { DETAILS } from "../../host/support/publish.ts";
import { refused } from "../accounts/people.ts";
import { expectTitle, panelOf, writeFiles } from "../agent-tools/panel.ts";
import { draft } from "../conversations/chat.ts";
import { screenshot, test } from "../support/browser.ts";
import { API_KEY, saveScreen } from "../support/fixtures.ts";
import { NOWHERE } from "../support/nowhere.ts";
import {
  accountMenu,
  button,
  createAccount,
  dialog,
  field,
  fillAgent,
  fillModelAccount,
  openCode,
  PROJECT,
  submit,
} from "../support/steps.ts";
import {
  BUILT,
  chooseCover,
  confirm,
  expectShots,
  expectSubmitted,
  fillDetails,
  fillProjectOf,
  jobOf,
  openSettings,
  showFoot,
  versionOf,
  workOf,
} from "./page.ts";

/** The template's first jump always lands. */
async function scorePoint(game: Page | FrameLocator): Promise<void> {
  await expect(game.locator("#best")).toHaveText("0");
  await game.getByRole("button", { name: "出发" }).click();
  await expect(game.locator("#best")).toHaveText("1");
}

/** Noise does not compress, so it is larger than the host takes. */
function largePhoto(): Promise<Buffer> {
  const raw = { width: 1920, height: 1080, channels: 3 } as const;
  return sharp(randomBytes(raw.width * raw.height * raw.channels), { raw })
    .png()
    .toBuffer();
}

test("a game is made, submitted, approved, played, mended, rolled back and withdrawn", async ({
  app,
  page,
  context,
  computer,
  model,
}, info) => {
  test.slow();
  const [job, work] = [jobOf(page), workOf(page)];
  const review = page.getByRole("dialog", { name: "审核" });
  const friend = await context.newPage();
  const game = friend.locator("iframe").contentFrame();
  const source = (path: string) => readFileSync(join(computer.projectsDir, PROJECT, path), "utf8");
  let link = "";

  async function visit(opener: string): Promise<void> {
    const before = computer.opened().length;
    await button(page, opener).click();
    await expect.poll(() => computer.opened().length).toBe(before + 1);
    await friend.goto(computer.opened().at(-1) ?? "");
  }

  await test.step("the registry is set, and a new game previews without it", async () => {
    await openCode(page);
    await createAccount(page);
    await accountMenu(page, "设置");
    await page.getByRole("link", { name: "网络" }).click();
    await field(page, "镜像地址").fill("ftp://127.0.0.1");
    await button(page, "保存镜像").click();
    await refused(page, /镜像的地址/);
    await field(page, "镜像地址").fill(`npm config set registry ${NOWHERE}`);
    await button(page, "保存镜像").click();
    await expect(field(page, "镜像地址")).toHaveValue(`${NOWHERE}/`);
    await app.screenshot("registry");
    await page.getByRole("link", { name: "返回首页" }).click();

    await openCode(page);
    await submit(await fillModelAccount(page, model.baseUrl, API_KEY), "保存");
    const form = await fillProjectOf(page, "小游戏");
    await app.screenshot("new-project");
    await submit(form, "创建");
    await submit(await fillAgent(page), "创建智能体");
    await draft(page).fill("还没说完的话");
    await button(page.getByRole("navigation"), "预览").click();
    await button(panelOf(page), "运行").click();
    await expectTitle(page, PROJECT);
    await expect(panelOf(page).getByRole("progressbar")).toBeHidden();
    await app.screenshot("preview");
    await button(panelOf(page), "收起预览").click();
  });

  await test.step("details outlast a closed dialog and a cancelled job", async () => {
    await openSettings(page);
    await expect(page.getByRole("combobox", { name: "类型" })).toHaveText("小游戏");
    await app.screenshot("settings");
    await showFoot(page);
    await button(page, "一键提交审核").click();
    await button(page, "提交审核").click();
    await expect(field(page, "作品简介")).toBeFocused();
    await chooseCover(page, "坏的.png", Buffer.from("不是图片"));
    await refused(page, /不是能打开的图片/);
    await expect(page.getByRole("dialog")).toContainText("以你的权限");
    await app.screenshot("details-missing");
    await submit(dialog(page, "提交作品"), "取消");

    await submit(await fillDetails(page, await largePhoto()), "提交审核");
    await job.getByRole("list", { name: "进度" }).waitFor();
    await button(job, "取消").click();
    await expect(job).toContainText("已取消");
    await button(page, "一键提交审核").click();
    await expect(field(page, "作品简介")).toHaveValue(DETAILS.summary);
    await expect(page.getByRole("dialog")).not.toContainText("以你的权限");
    await chooseCover(page, "封面.png", await draw(3, [640, 360]));
    await expect(page.getByRole("img", { name: "封面" })).toHaveJSProperty("naturalWidth", 640);
    await app.screenshot("details");
    await submit(dialog(page, "提交作品"), "提交审核");
  });

  await test.step("the job goes on while the page is left", async () => {
    await job.getByRole("list", { name: "进度" }).waitFor();
    await app.screenshot("building");
    await page.getByRole("link", { name: "模型账号" }).click();
    await openSettings(page);
    await expectSubmitted(page, 1);
    await showFoot(page);
    await expectShots(page);
    await expect(job).toContainText("没有发现问题");
    await app.screenshot("submitted");
  });

  await test.step("its author tries it, reads it and approves it", async () => {
    await button(work, "开始审核").click();
    await visit("在浏览器中试一试");
    await expect(game.getByRole("heading")).toHaveText(PROJECT);
    // A running game would keep a core busy.
    await friend.goto("about:blank");
    await button(review, "game.js").click();
    await expect(review).toContainText("游戏规则");
    await app.screenshot("review");
    await submit(review, "通过并发布");
    await expect(work).toContainText("只有这台电脑能打开");
    await expect(work.getByRole("img", { name: "二维码" })).toBeHidden();
    await showFoot(page);
    await app.screenshot("published");
    await work.getByRole("switch", { name: "在局域网里分享" }).click();
    await work.getByRole("img", { name: "二维码" }).waitFor();
    await app.screenshot("shared");
    link = await field(page, "作品链接").innerText();
  });

  await test.step("it plays at its link, and keeps its high score", async () => {
    await visit("在浏览器中打开");
    expect(friend.url()).toBe(link);
    await expect(friend).toHaveTitle(DETAILS.title);
    await scorePoint(game);
    await screenshot(friend, "link");
    await friend.reload();
    await expect(game.locator("#best")).toHaveText("1");
    await friend.goto("about:blank");
  });

  await test.step("it plays from the exported file", async () => {
    await button(page, "导出").click();
    await expect(job).toContainText("双击就能打开", BUILT);
    await app.screenshot("exported");
    const saving = page.waitForEvent("download");
    await button(job, "保存文件").click();
    const file = info.outputPath("给 朋友.html");
    await (await saving).saveAs(file);
    await friend.goto(pathToFileURL(file).href);
    await scorePoint(friend);
    saveScreen("file", await friend.screenshot());
    await friend.goto("about:blank");
  });

  const [script, html] = [source("src/main.js"), source("index.html")];

  await test.step("a broken build goes to the composer, after the draft", async () => {
    writeFiles(computer, { "src/main.js": `import "./关卡.js";\n${script}` });
    await button(page, "一键提交审核").click();
    await expect(job.getByRole("alert")).toBeVisible(BUILT);
    await job.getByText("详情").click();
    await showFoot(page);
    await app.screenshot("build-failed");
    await button(job, "让智能体修复").click();
    await expect(draft(page)).toHaveValue(/^还没说完的话\n\n.*关卡\.js/s);
    await app.screenshot("repair");
  });

  await test.step("so does what the preflight finds, which is only advice", async () => {
    const second = html.replace(`${PROJECT}</h1>`, '第二版</h1><img src="./奖杯.png" alt="">');
    writeFiles(computer, { "src/main.js": script, "index.html": second });
    const findings = job.getByRole("list", { name: "发现的问题" });
    await openSettings(page);
    await button(page, "一键提交审核").click();
    await expect(findings).toContainText("奖杯.png", BUILT);
    await expectShots(page);
    await app.screenshot("preflight");
    await button(job, "让智能体修复").click();
    await expect(draft(page)).toHaveValue(/关卡\.js.*奖杯\.png/s);

    await openSettings(page);
    await button(page, "一键提交审核").click();
    await expect(findings).toBeVisible(BUILT);
    await expect(versionOf(page, 2)).toBeHidden();
    await button(job, "仍然提交").click();
    await expectSubmitted(page, 2);
  });

  await test.step("the second version replaces the first, until it is rolled back", async () => {
    await button(work, "开始审核").click();
    await expect(review.getByRole("region", { name: "index.html" })).toContainText("第二版");
    await app.screenshot("changes");
    await submit(review, "通过并发布");
    await expect(versionOf(page, 2)).toContainText("已发布");
    await friend.goto(link);
    await expect(game.getByRole("heading")).toHaveText("第二版");
    await expect(game.locator("#best")).toHaveText("1");

    await button(versionOf(page, 1), "回滚到这一版").click();
    await app.screenshot("roll-back");
    await confirm(page, "发布");
    await expect(versionOf(page, 1)).toContainText("已发布");
    await friend.reload();
    await expect(game.getByRole("heading")).toHaveText(PROJECT);
  });

  await test.step("a withdrawn work's link stops answering", async () => {
    await button(work, "撤回").click();
    await confirm(page, "撤回");
    await expect(work).toContainText("已撤回");
    await app.screenshot("withdrawn");
    expect((await friend.reload())?.status()).toBe(404);
    await screenshot(friend, "link-withdrawn");
  });
});
