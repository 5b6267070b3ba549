// The real window updates itself from a real server, over a network that misbehaves.

import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import type { Exchange, Reply } from "../../doubles/relay/exchange.ts";
import { type Meddler, type Relay, startRelay } from "../../doubles/relay/index.ts";
import { packageOf, publishUpdate, withdrawUpdate } from "../../host/support/updates.ts";
import { HONG, HONG_NAME } from "../accounts/people.ts";
import { BUILD, filesIn } from "../support/computer.ts";
import {
  button,
  chooseServer,
  composer,
  dialog,
  introduce,
  logIn,
  openCode,
  openLogin,
  send,
  startCoding,
} from "../support/steps.ts";
import { test as base, type WindowApp } from "../support/window.ts";
import { OUR_ENDING, signedProgram } from "./signing.ts";
import { expectStatus, openAbout, panel, press } from "./steps.ts";

const FEED = /^GET \/api\/updates\/[^/]+$/;
const PACKAGE = /^GET \/api\/updates\/.+\/.+/;
const NOTES = "<b>预览</b>更快了。\n修好了语音输入。";
const DRAFT = "还没写完的话";

const test = base.extend<{ relay: Relay }>({
  relay: async ({ school }, use) => {
    const relay = await startRelay(school.address);
    await use(relay);
    await relay.close();
  },
});

const passing: Meddler = (exchange) => exchange.pass();

function changing(change: (reply: Reply) => Buffer): Meddler {
  return async (exchange) => {
    const reply = await exchange.ask();
    exchange.send({ ...reply, body: change(reply) });
  };
}

const announcing = (fields: object) =>
  changing(({ body }) => Buffer.from(JSON.stringify({ ...JSON.parse(`${body}`), ...fields })));

const goHome = (app: WindowApp) => app.getByRole("link", { name: "返回首页" }).click();

test("a development build says that it does not update", async ({ app }) => {
  await openAbout(app);
  await expectStatus(app, /开发版/);
});

test.describe("an installed app", () => {
  test.use({ packaged: true });

  test("refuses every bad update, and installs a good one when its work has ended", async ({
    app,
    computer,
    school,
    relay,
    vendor,
  }) => {
    const [admin, older, newer] = await Promise.all([
      school.admin(),
      signedProgram(school.computer, "8.0.0"),
      signedProgram(computer, "9.0.0"),
    ]);
    const log = () => [...filesIn(join(computer.dataDir, "logs"))].map(([, text]) => text).join("");
    const builtSize = statSync(join(BUILD, "makelore")).size;

    await test.step("with no server there is no feed", async () => {
      await openAbout(app);
      await expectStatus(app, /没有配置更新源/);
      await app.screenshot("no-feed");
    });

    await test.step("the same page opens the third-party licences", async () => {
      // Only a real package has them.
      const folder = join(dirname(computer.program("makelore")), "resources/licenses");
      mkdirSync(folder, { recursive: true });
      await button(app, "查看第三方许可").click();
      await expect.poll(() => computer.opened()).toEqual([folder]);
    });

    await test.step("no package for this platform is an error, even if another has one", async () => {
      await goHome(app);
      await openLogin(app);
      await chooseServer(app, relay.address);
      await button(app, "返回首页").click();
      await openAbout(app);
      await expectStatus(app, /没有适合这台电脑的安装包/);
      await publishUpdate(admin, packageOf("9.0.0", "_x64-setup.exe"));
      const release = await publishUpdate(admin, packageOf("1.0.0", OUR_ENDING));
      await press(app, "重试", /^已是最新版/);
      await withdrawUpdate(admin, release);
      await press(app, "检查更新", /没有适合这台电脑的安装包/);
      await app.screenshot("no-package");
      await admin.ask("PUT", `/api/admin/updates/${release.id}`, { published: true, notes: "" });
      await press(app, "重试", /^已是最新版/);
    });

    await test.step("a broken feed gives one sentence, and the log has the detail", async () => {
      const html = { "content-type": "text/html" };
      const cases: [Meddler, RegExp, detail: string][] = [
        [(exchange) => exchange.drop(), /连不上/, "connection"],
        [(exchange) => exchange.answer(502, html, "Bad Gateway"), /不正常/, "502"],
        [(exchange) => exchange.answer(200, html, "<h1>Sign in to Wi-Fi"), /不正常/, "decod"],
        [announcing({ version: "see school.test" }), /不正常/, "see school.test"],
      ];
      for (const [meddler, sentence, detail] of cases) {
        const before = log().length;
        relay.meddle(FEED, meddler);
        await press(app, "检查更新", sentence);
        await expect.poll(() => log().slice(before)).toContain(detail);
        relay.meddle(FEED, passing);
        await press(app, "重试", /^已是最新版/);
      }
    });

    await test.step("only what the publisher signed, for that version, is accepted", async () => {
      await publishUpdate(admin, packageOf("7.0.0", OUR_ENDING));
      await press(app, "检查更新", /有新版本 7\.0\.0/);
      await press(app, "下载更新", /签名不对/);
      await app.screenshot("bad-signature");

      await publishUpdate(admin, older);
      relay.meddle(FEED, announcing({ version: "8.5.0" }));
      await press(app, "重试", /有新版本 8\.5\.0/);
      await press(app, "下载更新", /签名不对/);
      relay.meddle(FEED, passing);

      const flipped = changing(({ body }) => body.fill(~body.readUInt8(999), 999, 1000));
      const cut: Meddler = async (exchange) => exchange.cut(await exchange.ask(), 1000);
      for (const [meddler, sentence] of [
        [flipped, /签名不对/],
        [cut, /没有下载完/],
      ] as const) {
        relay.meddle(PACKAGE, meddler);
        await press(app, "重试", /有新版本 8\.0\.0/);
        await press(app, "下载更新", sentence);
      }
    });

    const release = await publishUpdate(admin, newer, NOTES);

    await test.step("a download shows its progress, and can be cancelled", async () => {
      relay.meddle(PACKAGE, async (exchange: Exchange) =>
        exchange.hold(await exchange.ask(), 6144),
      );
      await press(app, "重试", /有新版本 9\.0\.0/);
      expect(await panel(app).innerText()).toContain(NOTES);
      await press(app, "下载更新", /正在下载/);
      await panel(app).getByText("6 KB / ").waitFor();
      await app.screenshot("downloading");
      await press(app, "取消下载", /有新版本/);
      await expect.poll(() => relay.streaming(PACKAGE)).toEqual([]);
      relay.meddle(PACKAGE, passing);
    });

    await test.step("what is withdrawn after its download is not installed", async () => {
      await press(app, "下载更新", /可以安装/);
      await withdrawUpdate(admin, release);
      await press(app, "重启并更新", /有新版本 8\.0\.0/);
      await press(app, "下载更新", /可以安装/);
      relay.meddle(FEED, announcing({ version: "1.0.0" }));
      await press(app, "重启并更新", /撤回/);
      relay.meddle(FEED, passing);
      await publishUpdate(admin, newer, NOTES);
      await press(app, "重试", /有新版本/);
      await press(app, "下载更新", /可以安装/);
    });

    await test.step("it waits for a running turn", async () => {
      await Promise.all([admin.addVendor(vendor), school.addUser(HONG)]);
      await goHome(app);
      await openLogin(app);
      await logIn(app, HONG);
      await introduce(app, HONG_NAME);
      await openCode(app);
      await startCoding(app);
      vendor.script([{ steps: [{ text: "先想一想。" }, { gate: "end" }, { text: "做好了。" }] }]);
      await send(app, "做一个网页");
      await app.getByText("先想一想。").waitFor();
      await goHome(app);
      await button(app, "新版本可以安装了").waitFor();
      await app.screenshot("hint");
      await button(app, "新版本可以安装了").click();
      await press(app, "重启并更新", /等.*任务结束/);
      await app.screenshot("waiting");
      await goHome(app);
      await openCode(app);
      await composer(app).fill(DRAFT);
      expect(statSync(computer.program("makelore")).size).toBe(builtSize);
    });

    await test.step("then it counts down, saves what was made, installs and restarts", async () => {
      vendor.release("end");
      const countdown = dialog(app, "即将更新");
      await countdown.waitFor();
      await app.screenshot("countdown");
      // With nobody at the keyboard, it would go on by itself.
      await dialog(app, "先把项目保存到学校吗？").waitFor();
      const confirming = Promise.withResolvers<Exchange>();
      relay.meddle(FEED, confirming.resolve);
      await button(app, "保存并更新").click();
      await dialog(app, "正在更新 Makelore").waitFor();
      await app.screenshot("installing");
      await app.endedBy(async () => (await confirming.promise).pass());

      await expect.poll(() => existsSync(join(computer.home, "9.0.0"))).toBe(true);
      expect(readFileSync(computer.program("makelore")).equals(newer.bytes)).toBe(true);
      expect(computer.filesHolding(DRAFT)).not.toEqual([]);
      expect(await admin.ask("GET", "/api/saved-projects")).toMatchObject({ items: [{}] });
    });
  });
});
