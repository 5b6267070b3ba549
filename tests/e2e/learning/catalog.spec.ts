// A pupil finds a project, reads it and takes it home.

import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { type Relay, startRelay } from "../../doubles/relay/index.ts";
import { HONG, HONG_NAME, joinSchool } from "../accounts/people.ts";
import { test as base } from "../support/browser.ts";
import {
  button,
  chooseServer,
  createAccount,
  dialog,
  field,
  introduce,
  logIn,
  openLogin,
  submit,
} from "../support/steps.ts";
import { unzip } from "../support/zip.ts";
import {
  ADMIN,
  downloadPanel,
  openLearning,
  openLesson,
  publish,
  STARTER_DIR,
  STARTERS,
  saveAs,
} from "./shelf.ts";

const [FIRST] = STARTERS;
const PNG = readFileSync(join(STARTER_DIR, FIRST.folder, "cover.png"));
const BIG = "星空相册";
const ARCHIVES = /\/api\/learning\/downloads\//;

type Fixtures = { relay: Relay; folder: string };

const test = base.extend<Fixtures>({
  relay: async ({ school }, use) => {
    const relay = await startRelay(school.address);
    await use(relay);
    await relay.close();
  },
  folder: async ({ computer }, use) => {
    const folder = join(computer.home, "我的 下载");
    mkdirSync(folder);
    await use(folder);
  },
});

const cardsOf = (page: Page) => page.getByRole("list", { name: "学习项目" }).getByRole("link");
const titlesOf = (page: Page) => cardsOf(page).getByRole("heading").allTextContents();
const widthsOf = (images: Locator) =>
  images.evaluateAll((all: HTMLImageElement[]) => all.map((image) => image.naturalWidth));
const toasts = (page: Page) => page.getByRole("region", { name: "通知" });
const goHome = (page: Page) => page.getByRole("link", { name: "返回首页" }).click();

function svg(width: number, inner = ""): string {
  const shape = `<rect width="${width}" height="60" rx="12" fill="#3a5578"/>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="60">${shape}${inner}</svg>`;
}

test("a new computer has starter projects, and one goes into Code", async ({
  app,
  page,
  computer,
  folder,
}) => {
  await openLearning(page);
  await createAccount(page);
  await openLearning(page);
  await expect.poll(() => titlesOf(page)).toEqual(STARTERS.map(({ title }) => title));
  await expect.poll(() => widthsOf(cardsOf(page).first().locator("img"))).toEqual([1280]);
  await expect(cardsOf(page).locator("img")).toHaveCount(STARTERS.length);
  await app.screenshot("starters");

  await openLesson(page, FIRST.title);
  await expect(page.getByRole("heading", { name: FIRST.title })).toBeFocused();
  await app.screenshot("project");

  await test.step("a path that will not do is explained, and kept", async () => {
    await saveAs(page, "万花筒.zip");
    await downloadPanel(page).getByRole("alert").waitFor();
    await app.screenshot("bad-path");
    await button(page, "重新下载").click();
    await expect(field(page, "保存到")).toHaveValue("万花筒.zip");
    await submit(dialog(page, "下载项目"), "取消");
  });

  const path = join(folder, "作业.zip");
  await saveAs(page, path, "重新下载");
  await downloadPanel(page).getByText("已保存到电脑").waitFor();
  const source = readFileSync(join(STARTER_DIR, FIRST.folder, "index.html"));
  const unpacked = unzip(computer, readFileSync(path));
  expect(readFileSync(join(unpacked, FIRST.title, "index.html"))).toEqual(source);
  await page.getByRole("article").getByRole("heading").last().scrollIntoViewIfNeeded();
  await app.screenshot("saved");

  await button(page, "在文件夹中显示").click();
  await expect.poll(() => computer.opened()).toEqual([folder]);

  await button(page, "导入到 Code").click();
  const form = dialog(page, "从 ZIP 导入");
  await expect(field(page, "项目名称")).toHaveValue(FIRST.title);
  await app.screenshot("import");
  await submit(form, "导入");
  await expect(page).toHaveURL(/#\/code\/projects\//);
  expect(readFileSync(join(computer.projectsDir, FIRST.title, "index.html"))).toEqual(source);
});

test("projects are paged, searched and filtered, and the way back keeps the place", async ({
  app,
  page,
  school,
}) => {
  const search = page.getByRole("searchbox", { name: "搜索项目" });
  const titles = () => titlesOf(page);
  const practice = (...numbers: number[]) => numbers.map((number) => `单片机练习 ${number}`);
  const numbers = Array.from({ length: 14 }, (_, index) => 14 - index);
  for (const number of numbers.toReversed()) {
    await publish(school, {
      title: `单片机练习 ${number}`,
      summary: number % 5 === 0 ? "点亮一排 LED 灯，让它们像流水一样跑起来。" : "读懂一个传感器。",
      level: number % 2 === 0 ? "advanced" : "beginner",
      tags: number % 4 === 0 ? ["硬件", "C++"] : ["硬件"],
    });
  }
  await joinSchool(page, school);
  await openLearning(page);

  await test.step("scrolling brings the next page", async () => {
    await page.getByText(`共 ${14 + STARTERS.length} 个项目`).waitFor();
    await expect(cardsOf(page)).toHaveCount(12);
    await app.screenshot("without-covers");
    await cardsOf(page).last().scrollIntoViewIfNeeded();
    await expect(cardsOf(page)).toHaveCount(14 + STARTERS.length);
    expect((await titles()).filter((title) => title?.includes("练习"))).toEqual(
      practice(...numbers),
    );
  });

  await test.step("coming back finds the same card", async () => {
    await openLesson(page, "单片机练习 1");
    await page.getByRole("link", { name: "返回项目列表" }).click();
    const card = page.getByRole("link", { name: /^单片机练习 1 / });
    await expect(card).toBeFocused();
    await expect(card).toBeInViewport();
  });

  await test.step("words, level and tag combine, and are in the address", async () => {
    await search.fill("流水 ｌｅｄ");
    await expect.poll(titles).toEqual(practice(10, 5));
    await search.fill("传感");
    await page.getByRole("radio", { name: "挑战" }).click();
    await expect.poll(titles).toEqual(practice(14, 12, 8, 6, 4, 2));
    await button(page, "C++").click();
    await expect.poll(titles).toEqual(practice(12, 8, 4));
    await app.screenshot("filtered");

    await openLesson(page, "单片机练习 8");
    await page.reload();
    await page.getByRole("link", { name: "返回项目列表" }).click();
    await expect.poll(titles).toEqual(practice(12, 8, 4));
    await expect(search).toHaveValue("传感");
    await expect(page.getByRole("button", { name: "C++" })).toHaveAttribute("aria-pressed", "true");
  });

  await test.step("finding nothing leads back to everything", async () => {
    await search.fill("潜水艇");
    await page.getByText("没有找到这样的项目").waitFor();
    await app.screenshot("no-match");
    await button(page, "查看全部").click();
    await page.getByText(`共 ${14 + STARTERS.length} 个项目`).waitFor();
    await expect(search).toHaveValue("");
  });
});

test("an empty catalog, a withdrawn project and a lost server each say what to do", async ({
  app,
  page,
  school,
}) => {
  await joinSchool(page, school);
  await openLearning(page);
  await cardsOf(page).first().waitFor();
  const admin = await school.admin();
  for (const { id } of await admin.ask<{ id: string }[]>("GET", ADMIN))
    await admin.ask("POST", `${ADMIN}/${id}/release`, { publish: false });

  await cardsOf(page).first().click();
  await page.getByText("这个项目已经下架了").waitFor();
  await app.screenshot("withdrawn");
  await button(page, "看看别的项目").click();
  await page.getByText("还没有学习项目").waitFor();
  await app.screenshot("empty");

  await publish(school, { title: BIG });
  await goHome(page);
  await school.stop();
  await openLearning(page);
  await page.getByText("现在看不了学习项目").waitFor();
  await app.screenshot("offline");
  await school.restart();
  await button(page.getByRole("main"), "重试").click();
  await expect.poll(() => titlesOf(page)).toEqual([BIG]);
});

test("a README shows the images that the server has checked, and runs no HTML", async ({
  app,
  page,
  school,
  computer,
}) => {
  const HOST = "https://pictures.example.test";
  const script = `<script>document.title = "ran"</script>`;
  const html = `<img src="${HOST}/raw.png" onerror="document.title = 'ran'">`;
  const readme = [
    `# ${BIG}`,
    "**注意：**先看[最后一步](#最后一步)，再看[源码](src/main.py)和[星图](https://example.test/stars)。",
    `![徽章](${HOST}/徽章.svg) ![接线图](图/接线.svg) ![坏掉的照片](${HOST}/broken.png)`,
    "![明文](http://pictures.example.test/plain.png) ![带密码](https://u:p@pictures.example.test/secret.png) ![不在包里](missing.png)",
    script,
    html,
    "| 按键 | 作用 |\n|---|---|\n| 空格 | 下一张 |",
    "- [x] 下载\n- [ ] 运行",
    "```python\n# 数星星\nprint(42)\n```",
    `![照片](${HOST}/photo.png)`,
    "![截图](shot.png)",
    "## 最后一步",
  ].join("\n\n");
  const files = { "README.md": readme, "图/接线.svg": svg(200, script), "shot.png": PNG };
  await publish(school, { title: BIG }, files);

  const asked: Record<string, string[]> = {};
  await page.route(/example\.test/, async (route) => {
    const name = decodeURIComponent(new URL(route.request().url()).pathname);
    const headers = await route.request().allHeaders();
    asked[name] = ["referer", "authorization", "cookie"].filter((header) => header in headers);
    if (name.endsWith(".svg"))
      await route.fulfill({ contentType: "image/svg+xml", body: svg(120, script) });
    else await route.fulfill({ contentType: "image/png", body: name === "/photo.png" ? PNG : "?" });
  });
  await joinSchool(page, school);
  await openLearning(page);
  await openLesson(page, BIG);

  const article = page.getByRole("article", { name: "项目说明" });
  await expect.poll(() => widthsOf(article.locator("img"))).toEqual([120, 200, 1280, 1280]);
  await expect(article.getByTitle("这张图片没能显示")).toHaveText([
    "坏掉的照片",
    "明文",
    "带密码",
    "不在包里",
  ]);
  await expect(article).toContainText(script);
  await expect(article).toContainText(html);
  await expect(article.locator("strong")).toHaveText("注意：");
  await expect(article.getByText("# 数星星")).toHaveCSS("color", "rgb(92, 105, 123)");
  expect(asked).toEqual({ "/徽章.svg": [], "/broken.png": [], "/photo.png": [] });
  expect(await page.title()).not.toBe("ran");
  await button(article, "复制代码").waitFor();
  await article.getByText("print").scrollIntoViewIfNeeded();
  await app.screenshot("readme");

  const address = page.url();
  await expect(article.getByRole("link")).toHaveText(["最后一步", "星图"]);
  await article.getByRole("link", { name: "星图" }).click();
  await expect.poll(() => computer.opened()).toEqual(["https://example.test/stars"]);
  await article.getByRole("link", { name: "最后一步" }).click();
  await expect(article.getByRole("heading", { name: "最后一步" })).toBeInViewport();
  expect(page.url()).toBe(address);
});

test("a download is cancelled, resumed, left behind and refused", async ({
  app,
  page,
  school,
  relay,
  folder,
}) => {
  const { archive } = await publish(school, { title: BIG }, { "星空.raw": randomBytes(6 << 20) });
  const panel = downloadPanel(page);
  const path = join(folder, "星空.zip");
  const isSaved = () => readFileSync(path).equals(archive);
  /** The archive stops half way. Gives a way to let the rest through. */
  async function startHeld(how: string, change?: (body: Buffer) => void): Promise<() => void> {
    let release = () => {};
    relay.meddle(ARCHIVES, async (exchange, turn) => {
      if (turn > 0) return exchange.pass();
      const reply = await exchange.ask();
      change?.(reply.body);
      release = exchange.hold(reply, reply.body.length >> 1);
    });
    await saveAs(page, path, how);
    await page.getByRole("progressbar").getByText("3.0 MB / 6.0 MB").waitFor();
    return release;
  }
  function expectUntouched(): void {
    expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["星空.zip"], "上周的"]);
  }

  await school.addUser(HONG);
  await school.user(["set", HONG.name, "--close", "code"]);
  await openLogin(page);
  await chooseServer(page, relay.address);
  await logIn(page, HONG);
  await introduce(page, HONG_NAME);
  await openLearning(page);
  await openLesson(page, BIG);
  writeFileSync(path, "上周的");

  await test.step("cancelling leaves the old file", async () => {
    await startHeld("下载项目");
    await app.screenshot("downloading");
    await button(panel, "取消下载").click();
    await button(panel, "下载项目").waitFor();
    expectUntouched();
  });

  await test.step("a damaged archive is not saved, and that is told outside the module", async () => {
    const release = await startHeld("下载项目", (body) => body.fill(0, 5_000, 5_100));
    await goHome(page);
    release();
    await toasts(page).getByText(`“${BIG}”没有下载成功`).waitFor();
    await app.screenshot("failed-elsewhere");
    expectUntouched();
    await field(page, "关闭通知").click();
    await openLearning(page);
    await page
      .getByRole("navigation")
      .getByRole("link", { name: `${BIG} 失败` })
      .click();
    await panel.getByRole("alert").getByText("校验").waitFor();
    await app.screenshot("failed");
  });

  await test.step("a dropped connection is taken up again", async () => {
    await startHeld("重新下载");
    const mend = relay.spoil(ARCHIVES, "unsent");
    relay.cut(ARCHIVES);
    await panel.getByText("正在重新连接").waitFor();
    await app.screenshot("reconnecting");
    mend();
    await panel.getByText("已保存到电脑").waitFor();
    expect(isSaved()).toBe(true);
  });

  await test.step("it goes on outside the module, and its news leads back", async () => {
    writeFileSync(path, "上周的");
    const release = await startHeld("再下载一份");
    await goHome(page);
    await page.getByText(`${HONG_NAME}，今天想创造点什么？`).waitFor();
    release();
    await toasts(page).getByText(`“${BIG}”已保存到电脑`).waitFor();
    await app.screenshot("saved-elsewhere");
    expect([readdirSync(folder), isSaved()]).toEqual([["星空.zip"], true]);
    await button(toasts(page), "查看").click();
  });

  await test.step("with Code closed there is no import, and the list can be cleared", async () => {
    await button(panel, "在文件夹中显示").waitFor();
    await page.getByRole("navigation").getByRole("link", { name: BIG }).click({ button: "right" });
    await expect(page.getByRole("menuitem")).toHaveText(["在文件夹中显示", "从列表中移除"]);
    await expect(page.getByText("导入到 Code")).toHaveCount(0);
    await app.screenshot("without-code");
    await page.getByRole("menuitem", { name: "从列表中移除" }).click();
    await button(panel, "下载项目").waitFor();
    expect(isSaved()).toBe(true);
  });
});
