// Works as friends play them in Chromium: at their links, and as exported files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type BrowserContext, chromium, type Frame, type Page } from "@playwright/test";
import config from "../playwright.config.ts";
import { sharedApp } from "./support/app.ts";
import { eventually } from "./support/eventually.ts";
import { type Files, putFiles } from "./support/files.ts";
import { NO_BROWSER, Release } from "./support/publish.ts";
import { RICH_REPORT, RICH_WORK } from "./support/rich-work.ts";

const app = await sharedApp(NO_BROWSER);
const browser = await chromium.launch(config.use?.launchOptions);
after(() => browser.close());

async function publish(release: Release): Promise<string> {
  await release.submit();
  return release.approve();
}

/** Saves the export, and gives its address. */
async function exportAs(release: Release, name: string): Promise<string> {
  const path = join(app.folder("下 载"), name);
  writeFileSync(path, await release.export());
  return pathToFileURL(path).href;
}

const game = await Release.create(app);
const rich = await Release.create(app, RICH_WORK);
const [gameLink, richLink] = [await publish(game), await publish(rich)];
const gameFile = await exportAs(game, "游 戏.html");
const richFile = await exportAs(rich, "素 材#1.html");

/** A friend's browser, in which no script may throw. */
async function friend(t: TestContext, hasTouch = false): Promise<BrowserContext> {
  const viewport = hasTouch ? { width: 390, height: 844 } : { width: 1280, height: 720 };
  const context = await browser.newContext({ viewport, hasTouch, isMobile: hasTouch });
  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(String(error.error())));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}

async function open(where: BrowserContext | Page, url: string): Promise<Frame> {
  const page = "newPage" in where ? await where.newPage() : where;
  await page.goto(url);
  return workIn(page);
}

const workIn = (page: Page) => page.mainFrame().childFrames()[0] ?? page.mainFrame();
/** The wrapper hears of a change a moment after the work makes it. */
const untilKept = (page: Page, key: string) =>
  page.waitForFunction((text) => JSON.stringify(localStorage).includes(text), key);
const storedIn = (work: Frame) => work.evaluate("({ ...localStorage })");

test("every kind of asset loads at the link, and in the export with no request", async (t) => {
  const context = await friend(t);
  assert.deepEqual(await (await open(context, richLink)).evaluate("report()"), RICH_REPORT);
  // In a sandboxed page, WebKit matches nothing to a source that has no scheme.
  const { headers } = await fetch(`${richLink}1/index.html`);
  assert.ok(headers.get("content-security-policy")?.includes(` ${richLink}1/ `));

  const seen: string[] = [];
  context.on(
    "request",
    (request) => /^(blob|data):/.test(request.url()) || seen.push(request.url()),
  );
  // What the policy blocks is no request, but is logged.
  context.on("console", (message) => message.type() === "error" && seen.push(message.text()));
  assert.deepEqual(await (await open(context, richFile)).evaluate("report()"), RICH_REPORT);
  assert.deepEqual(seen, [richFile]);
  const { notes } = (await app.bridge.call("publish.status", rich.at)) ?? assert.fail();
  assert.match(notes.join("\n"), /只能通过链接打开.*关于\.html/);
});

test("the high score survives a reload and a new version, by key and by touch", async (t) => {
  const context = await friend(t);
  for (const url of [gameLink, gameFile]) {
    const work = await open(context, url);
    assert.equal(await work.textContent("#best"), "0");
    // With no click first.
    await work.page().keyboard.press("Space");
    await work.waitForSelector("#best:text-is('1')");
    const page = work.page();
    if (url === gameLink) await untilKept(page, "best");
    await page.reload();
    assert.equal(await workIn(page).textContent("#best"), "1");
    await page.close();
  }
  game.put({ "public/版本.txt": "二" });
  const { id: workId } = await game.submit();
  const { previewUrl } = await app.bridge.call("publish.inspect", { workId, number: 2 });
  const preview = await open(context, previewUrl ?? assert.fail());
  assert.equal(await preview.evaluate("localStorage.best ??= 99"), 99);
  await preview.page().close();
  await game.approve();
  const second = await open(context, gameLink);
  assert.deepEqual(
    [second.url(), await second.textContent("#best")],
    [`${gameLink}2/index.html`, "1"],
  );
  assert.equal(await second.page().evaluate("localStorage.length"), 1, "the preview kept nothing");
  await second.page().close();

  const phone = await open(await friend(t, true), gameLink);
  assert.deepEqual(await phone.evaluate("[innerWidth, innerHeight]"), [390, 844]);
  await phone.tap("#start");
  await phone.waitForSelector("#best:text-is('1')");
});

test("storage acts as the browser's own, across pages and tabs", async (t) => {
  const use = `(() => {
    const s = localStorage;
    s.旧 = 1; s.clear();
    s.分数 = 7; s.setItem("__proto__", null); s.setItem("key", ""); s.删 = 1; delete s.删;
    return [s.分数, s.没有, s.getItem("没有"), s.getItem("__proto__"), s.getItem("key"), s.length, s.key(9),
      [0, 1, 2].map((at) => s.key(at)).sort(), "分数" in s, s instanceof Storage, JSON.stringify(s, ["分数"]),
      (s.removeItem("key"), s.removeItem("__proto__"), Object.entries(s)), (sessionStorage.a = 1, s.a)];
  })()`;
  const context = await friend(t);
  const site = await app.startSite();
  const native = await (await open(context, site.serve("/plain.html", "<p>"))).evaluate(use);
  for (const url of [richLink, richFile]) {
    const [work, other] = [await open(context, url), await open(context, url)];
    assert.deepEqual(await work.evaluate(use), native);
    await assert.rejects(work.evaluate("localStorage.大 = 'x'.repeat(2 ** 20)"), /QuotaExceeded/);
    await other.evaluate("localStorage.关卡 = '</script>二'");
    const both = { 分数: "7", 关卡: "</script>二" };
    for (const tab of [work, other]) await eventually(() => storedIn(tab)).toEqual(both);
    await work.getByText("关于").click();
    await work.getByText("返回").waitFor();
    await work.evaluate("localStorage.分数++; document.querySelector('a').click()");
    await work.getByText("关于").waitFor();
    assert.deepEqual(await storedIn(work), { ...both, 分数: "8" });
    // The browser's history must not bring back older data.
    const page = work.page();
    await work.evaluate("localStorage.大 = '字'.repeat(10 ** 6)");
    await eventually(() => other.evaluate("localStorage.length")).toBe(3);
    await page.goto("about:blank");
    await other.evaluate("localStorage.分数++");
    await page.goBack();
    const kept = () => workIn(page).evaluate("[localStorage.分数, localStorage.大.length]");
    await eventually(kept).toEqual(["9", 10 ** 6]);
  }
});

test("a work plays on when storage is full or blocked, and the friend is told", async (t) => {
  const context = await friend(t);
  const work = await open(context, richLink);
  const [page, notice] = [work.page(), work.page().getByText("进度没能保存")];
  await page.evaluate(`for (let size = 2 ** 23; size >= 1; size /= 2)
    try { localStorage.满 = (localStorage.满 ?? "") + "x".repeat(size); } catch {}`);
  await work.evaluate("localStorage.甲 = 1");
  await notice.waitFor();
  await page.evaluate("localStorage.clear()");
  await work.evaluate("localStorage.乙 = 2");
  await notice.waitFor({ state: "hidden" });
  assert.deepEqual(await storedIn(await open(page, richLink)), { 甲: "1", 乙: "2" });
  // Within the work's quota, but six times that as JSON.
  await workIn(page).evaluate("localStorage.大 = String.fromCharCode(1).repeat(500_000)");
  await notice.waitFor();

  await page.addInitScript(`Object.defineProperty(window, "localStorage", {
    configurable: true, get() { throw new DOMException("", "SecurityError"); } })`);
  for (const url of [richFile, richLink])
    assert.equal(
      await (await open(page, url)).evaluate("localStorage.丙 = 3, localStorage.丙"),
      "3",
    );
  await notice.waitFor();
});

test("a work reaches no other work's storage or files, and no server", async (t) => {
  const context = await friend(t);
  const site = await app.startSite();
  const outside = site.serve("/outside.js", "");
  const targets = [outside, `${await app.embeddedServer()}/healthz`, `${richLink}1/small.png`];
  for (const target of targets) assert.equal((await fetch(target)).status, 200);
  const before = site.visits.length;

  for (const [own, others] of [
    [gameLink, richLink],
    [gameFile, richFile],
  ] as const) {
    await (await open(context, others)).evaluate("localStorage.秘密 = 1");
    const work = await open(context, own);
    assert.deepEqual(await storedIn(work), {});
    await work.evaluate("localStorage.我的 = 1; localStorage.clear()");
    const again = await open(context, others);
    await eventually(() => storedIn(again)).toEqual({ 秘密: "1" });
    const outcomes = await work.evaluate(async (urls) => {
      const tries = urls.map((url) => fetch(url, { mode: "no-cors" }));
      return (await Promise.allSettled(tries)).map(({ status }) => status);
    }, targets);
    assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
  }

  const work = await open(context, gameLink);
  for (const reach of [
    "parent.localStorage",
    "indexedDB.open('库')",
    `top.location = "${outside}"`,
  ])
    await assert.rejects(work.evaluate(reach), /SecurityError/);
  // Messages arrive in order, so the first has been ignored once the second is stored.
  await work.page().evaluate("postMessage({ makeloreStorage: [['假', '1']] }, '*')");
  await work.evaluate("localStorage.真 = 1");
  await untilKept(work.page(), "真");
  assert.deepEqual(await storedIn(await open(context, gameLink)), { 真: "1" });
  // Nor can it leave for another site with its data.
  const refused = context.waitForEvent("console", (message) => /frame-src/.test(message.text()));
  await work.evaluate(`location = "${outside}"`);
  await refused;
  assert.equal(site.visits.length, before);
});

test("the exporter refuses a work that needs outside code, and says what else is lost", () => {
  const script = fileURLToPath(new URL("../../resources/player/export.ts", import.meta.url));
  let count = 0;
  function check(files: Files, status: number, words: RegExp, project = game.folder): void {
    const built = app.folder(`构建 ${++count}`);
    putFiles(built, files);
    const args = [script, project, built, `${built}.html`, "标题"];
    const run = spawnSync(process.execPath, args, { encoding: "utf8" });
    assert.match(status === 0 ? run.stdout : run.stderr, words);
    assert.deepEqual([run.status, existsSync(`${built}.html`)], [status, status === 0]);
  }
  const cdn = "https://cdn.invalid/engine.js";
  check({ "index.html": `<script src=${cdn}></script>` }, 1, /没法导出.*engine\.js/);
  check({ "index.html": "", "a.js": `import "${cdn}"` }, 1, /没法导出.*engine\.js/);
  check({ "index.html": "" }, 1, /需要 Vite 5/, app.folder("没有 Vite"));
  const lossy = `<!-- <img src="注释.png"> --><img src="/猫.png"><p style="background:url(狗.png)">`;
  const worker = `new Worker(new URL("b.js", import.meta.url))`;
  check(
    { "index.html": lossy, "a.js": worker },
    0,
    /^[^\n]*：\/猫\.png、狗\.png。.*\n.*Worker.*\n$/,
  );
});
