// A pupil and her principal at a school with two nodes, who never notice that one of them dies.

import { expect } from "@playwright/test";
import { HONG, HONG_NAME } from "../accounts/people.ts";
import { askForQuote, confirm, openCanvas, startBlank, task } from "../canvas/studio.ts";
import { Console } from "../school/console.ts";
import { test as base } from "../support/browser.ts";
import { PRINCIPAL } from "../support/school.ts";
import {
  addVendor,
  answered,
  button,
  chooseServer,
  introduce,
  logIn,
  openCode,
  openLogin,
  PROJECT,
  saveToSchool,
  send,
  startCoding,
} from "../support/steps.ts";
import { type Cluster, provideCluster } from "./cluster.ts";

const test = base.extend<{ cluster: Cluster }>({ cluster: provideCluster });

test("a lesson goes on while a node is killed", { tag: "@slow" }, async ({
  app,
  page,
  browser,
  cluster,
  vendor,
}) => {
  await cluster.start();
  await Promise.all([cluster.addUser(PRINCIPAL), cluster.addUser({ ...HONG, class: "七年级1班" })]);
  await using web = await browser.newPage();
  const desk = new Console(web, cluster.address);
  const [first, second] = cluster.nodes;

  await test.step("the principal adds a key in the console", async () => {
    await web.goto(desk.address);
    await logIn(web, PRINCIPAL);
    await button(web, "添加密钥").click();
    await addVendor(web, { url: vendor.dashScopeUrl, key: vendor.key });
  });

  await test.step("the pupil codes, and saves her project", async () => {
    await openLogin(page);
    await chooseServer(page, cluster.address);
    await logIn(page, HONG);
    await introduce(page, HONG_NAME);
    await openCode(page);
    await startCoding(page);
    vendor.script([
      { steps: [{ tool: "write", args: { path: "index.html", content: "<h1>读书节</h1>" } }] },
      { steps: [{ text: "网页做好了，" }, { gate: "seen" }, { text: "打开看看吧。" }] },
    ]);
    await send(page, "给读书节做一个网页");
    // nginx holds back none of an answer.
    await page.getByText("网页做好了，").waitFor();
    vendor.release("seen");
    await answered(page, "打开看看吧。");
    await app.screenshot("chat");
    await saveToSchool(page);
  });

  await test.step("her video arrives although its node is killed", async () => {
    await page.getByRole("link", { name: "返回首页" }).click();
    await openCanvas(page);
    await startBlank(page, "一只橘猫在山坡上看书");
    await page.getByRole("radio", { name: "视频" }).click();
    await askForQuote(page);
    // With the other stopped, the task and her stream can only be on the first.
    await second.program.stop();
    const release = vendor.media.hold();
    await confirm(page);
    await vendor.media.job(0, ({ polls }) => polls > 0);
    await second.start();
    await first.program.stop("SIGKILL");
    release();
    await app.screenshot("node-killed");
    await expect(page.getByText("扣了 250 设计点。")).toBeVisible({ timeout: 90_000 });
    await app.screenshot("video-arrived");
    await task(page, "5 秒视频").getByRole("button", { name: "查看视频" }).click();
    const time = () =>
      page.locator("video[autoplay]").evaluate((it: HTMLVideoElement) => it.currentTime);
    await expect.poll(time).toBeGreaterThan(0);
    expect([vendor.media.jobs.length, vendor.media.billed.seconds]).toEqual([1, 5]);
  });

  await test.step("the console, still signed in, has all of it", async () => {
    await desk.open("用量");
    await expect(desk.rows("每个人的用量")).toHaveText([/xiaohong.*250/]);
    await desk.screenshot("usage");
    await first.start();
    await desk.open("问答记录");
    await expect(desk.rows("问答记录")).toHaveText([/读书节/]);
    await desk.open("保存的项目");
    expect((await desk.download("下载")).name).toContain(PROJECT);
    await desk.screenshot("projects");
  });
  await cluster.expectTidy();
});
