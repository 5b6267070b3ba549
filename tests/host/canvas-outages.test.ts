// Whatever breaks, there is one order and one charge, and the file arrives.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CLIP } from "../doubles/media/index.ts";
import { VENDOR_KEY, type VendorDouble } from "../doubles/vendor/index.ts";
import { App } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { designed } from "./support/canvas.ts";
import { eventually } from "./support/eventually.ts";
import { addDashScope } from "./support/services.ts";
import { canvasAtSchool, OpenWorkspace, PRICE, pointsUsed, VIDEO } from "./support/workspace.ts";

const [CONFIRM, EVENTS] = [/^POST .*\/tasks$/, /\/events\?/];

async function expectOneVideo(app: App, { media }: VendorDouble, workspace: OpenWorkspace) {
  const [first] = (await workspace.until(({ tasks }) => tasks.length > 0)).tasks;
  const { status, assetIds } = await workspace.task(first ?? assert.fail());
  const { tasks, assets } = await workspace.until();
  assert.deepEqual([status, tasks.length, assets.length], ["done", 1, 1]);
  assert.deepEqual([media.jobs.length, media.billed.seconds], [1, VIDEO.duration]);
  assert.equal(await pointsUsed(app), VIDEO.duration * PRICE.seconds);
  assert.ok(CLIP.equals(await workspace.download(assetIds[0])));
  await eventually(() => app.bridge.call("app.work", null)).toEqual([]);
}

async function start(app: App) {
  return { ...(await canvasAtSchool(app)), workspace: await OpenWorkspace.create(app, VIDEO) };
}

// The first three wait half a minute for a dead server's claim to run out, and the rest run meanwhile.
describe("Canvas", { concurrency: 4, timeout: 300_000 }, () => {
  test("a school's server is killed while one video is made and another is fetched", async () => {
    await using app = new App();
    const { school, vendor, workspace } = await start(app);
    const { media } = vendor;
    const releases = [media.hold("download"), media.hold("running", 1)];
    const fetched = await workspace.confirm();
    await media.job(0, ({ downloads }) => downloads > 0);
    const made = await workspace.confirm();
    await media.job(1, ({ polls }) => polls > 0);

    await school.stop();
    await workspace.feed.until(({ type }) => type === "offline");
    for (const release of releases) release();
    await school.restart();
    for (const task of [fetched, made])
      assert.ok(CLIP.equals(await workspace.download((await workspace.task(task)).assetIds[0])));
    assert.deepEqual([media.jobs.length, (await workspace.until()).assets.length], [2, 2]);
    assert.equal(await pointsUsed(app), 2 * VIDEO.duration * PRICE.seconds);
  });

  test("the whole host is killed, with the server that is inside it", async () => {
    await using app = new App();
    await app.open();
    // With no keyring, the vendor's key would die with the host.
    await app.bridge.call("app.useKeyFile", null);
    const { vendor } = await addDashScope(app);
    const workspace = await OpenWorkspace.create(app, VIDEO);
    const release = vendor.media.hold();
    await workspace.confirm();
    await vendor.media.job(0, ({ polls }) => polls > 0);

    await app.host.stop("SIGKILL");
    await app.open();
    await eventually(() => app.bridge.call("app.work", null)).toEqual(["正在生成作品"]);
    await workspace.watch();
    release();
    await expectOneVideo(app, vendor, workspace);
  });

  test("a server that dies waiting for a picture or an answer asks for neither again", async () => {
    await using app = new App();
    const { school, vendor, workspace } = await start(app);
    await workspace.set({ medium: "image" });
    vendor.media.hold();
    const task = await workspace.confirm();
    vendor.script([designed({ reply: "好的。", extracted: { style: "水彩" } }, "never")]);
    const run = await workspace.say("用水彩");
    await Promise.all([vendor.media.job(), vendor.sent(() => true, 1)]);

    await school.restart();
    const [{ status, points }, answer] = [
      await workspace.task(task),
      await workspace.answered(run),
    ];
    assert.deepEqual([status, points, answer.status], ["unknown", 0, "failed"]);
    assert.equal((await workspace.until()).form.fields.style?.value, null);
    assert.deepEqual([vendor.media.jobs.length, (await vendor.sent(() => true)).length], [1, 1]);
  });

  test("the reply to a confirm is dropped, and the host asks again by itself", async () => {
    await using app = new App();
    const { vendor, relay, workspace } = await start(app);
    relay.spoil(CONFIRM, "unanswered", 1);
    await workspace.confirm();
    assert.equal(relay.seen(CONFIRM).length, 2);
    await expectOneVideo(app, vendor, workspace);
  });

  for (const mishap of ["unanswered", "truncated", "unsent"] as const)
    test(`every confirm is ${mishap}, so the outcome is unknown until the user tries again`, async () => {
      await using app = new App();
      const { vendor, relay, workspace } = await start(app);
      const [quote, mend] = [await workspace.quote(), relay.spoil(CONFIRM, mishap)];
      assert.equal(await codeOf(workspace.confirm(quote)), "unreachable");
      mend();
      assert.equal((await workspace.confirm(quote)).id, quote.id);
      await expectOneVideo(app, vendor, workspace);
    });

  test("an edit and a message whose replies are dropped each take effect once", async () => {
    await using app = new App();
    const { vendor, relay, workspace } = await start(app);
    const { version } = (await workspace.until()).form;
    relay.spoil(/^POST .*\/edits$/, "unanswered", 1);
    const { form, effects } = await workspace.set({ style: "剪纸" });
    assert.deepEqual([form.version, effects.changed, effects.stale], [version + 1, ["style"], []]);

    relay.spoil(/^POST .*\/runs$/, "unanswered", 1);
    vendor.script([designed({ reply: "好的。" })]);
    assert.equal((await workspace.answered(await workspace.say("就这样"))).status, "done");
    const asked = await vendor.sent(() => true);
    assert.deepEqual([(await workspace.until()).runs.length, asked.length], [1, 1]);
  });

  test("a stream that is cut says so, resumes from its cursor, and misses nothing", async () => {
    await using app = new App();
    const { vendor, relay, workspace } = await start(app);
    const release = vendor.media.hold();
    await workspace.task(await workspace.confirm(), "generating");
    // Once it has been polled twice, nothing changes until it is released.
    await vendor.media.job(0, ({ polls }) => polls > 1);
    const { cursor } = await workspace.watch();
    await eventually(() => relay.streaming(EVENTS)).toHaveLength(2);

    const mend = relay.spoil(EVENTS, "unsent");
    relay.cut(EVENTS);
    const offline = await workspace.feed.until(({ type }) => type === "offline");
    assert.equal(offline.type === "offline" && offline.error.code, "unreachable");
    release();
    await eventually(() => app.bridge.call("app.work", null)).toEqual([]);
    assert.equal(workspace.feed.events.at(-1)?.type, "offline");
    mend();
    await expectOneVideo(app, vendor, workspace);
    assert.match(`${relay.streaming(EVENTS)}`, new RegExp(`after=${cursor}\\b`));
  });

  test("a key that fails after the order is reported, and the task goes on once it works", async () => {
    await using app = new App();
    const { vendor, workspace } = await start(app);
    const release = vendor.media.hold();
    const task = await workspace.confirm();
    await vendor.media.job();
    vendor.key = "another";
    const { tasks } = await workspace.until((it) => Boolean(it.tasks[0]?.problem));
    assert.match(`${tasks[0]?.problem?.message}`, /密钥.*模型与服务/);
    release();
    vendor.key = VENDOR_KEY;
    assert.equal((await workspace.task(task)).problem, null);
    await expectOneVideo(app, vendor, workspace);
  });

  test("the download is cut, from the vendor and then from the server", async () => {
    await using app = new App();
    const { vendor, relay, workspace } = await start(app);
    vendor.media.next("cutDownload");
    const { assetIds } = await workspace.generate();
    assert.equal((await vendor.media.job()).downloads, 2);
    const mend = relay.spoil(/\/assets\//, "truncated");
    assert.equal(await codeOf(workspace.download(assetIds[0])), "unreachable");
    mend();
    await expectOneVideo(app, vendor, workspace);
  });
});
