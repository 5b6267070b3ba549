// Submitting to a school's server over a bad network, while another computer does so too.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import sharp from "sharp";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf, type Work } from "./support/bridge.ts";
import { WAV } from "./support/files.ts";
import {
  COVER,
  createWork,
  DETAILS,
  NO_BROWSER,
  pageWith,
  Release,
  review,
  submitVersion,
} from "./support/publish.ts";

const CREATE = /^POST \/api\/projects\/with-cover/;
const VERSION = /^POST \/api\/projects\/[^/]+\/versions$/;

const app = new App();
after(() => app[Symbol.asyncDispose]());
const [school] = await Promise.all([app.startSchool(), app.serve(NO_BROWSER)]);
const [admin, relay] = [await school.admin(), await app.startRelay(school.address)];
await school.addUser(PUPIL);
await app.signIn(PUPIL, relay.address);
const { bridge } = app;
const elsewhere = await school.signIn(PUPIL);
const release = await Release.create(app, pageWith("第一版"));

const works = () => elsewhere.ask<Work[]>("GET", "/api/projects");
const theWork = async () => (await works())[0] ?? assert.fail("there is no work");
const history = async () =>
  (await works()).map(({ versions }) =>
    versions.map(({ number, status }) => `${number} ${status}`),
  );

test("a bad cover or bad details are refused before anything is built", async () => {
  const gif = await sharp(COVER).gif().toBuffer();
  const check = async (cover: Buffer, changes: object, expected: RegExp) => {
    const params = { ...release.at, details: { ...DETAILS, ...changes } };
    const { code, message } = await refusalOf(bridge.upload("publish.start", params, cover));
    assert.equal(code, "invalidInput");
    assert.match(message, expected);
  };
  const tooLarge = Buffer.concat([COVER, Buffer.alloc(5 << 20)]);
  const svg = Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg"/>`);
  for (const cover of [Buffer.alloc(0), gif, svg, WAV, COVER.subarray(0, 40), tooLarge])
    await check(cover, {}, /封面/);
  await check(COVER, { title: "　 " }, /名称/);
  await check(COVER, { summary: "长".repeat(501) }, /简介/);
  assert.deepEqual([await bridge.call("publish.status", release.at), await works()], [null, []]);
});

test("lost replies make one work and one version, which only a reviewer can judge", async () => {
  relay.spoil(CREATE, "unanswered", 1);
  relay.spoil(VERSION, "truncated", 1);
  relay.spoil(VERSION, "unanswered", 1);
  const webp = await sharp(COVER).webp().toBuffer();
  const job = await bridge.upload("publish.submit", { ...release.at, details: DETAILS }, webp);
  assert.deepEqual(
    [job.version, relay.seen(CREATE).length, relay.seen(VERSION).length, await history()],
    [1, 2, 3, [["1 pending"]]],
  );
  const work = await theWork();
  const cover = await bridge.download("publish.cover", { workId: work.id });
  assert.deepEqual([work.title, (await sharp(cover).metadata()).format], [DETAILS.title, "jpeg"]);

  const verdict = { workId: work.id, number: 1, approve: true, reason: "" };
  assert.equal(await codeOf(bridge.call("publish.review", verdict)), "forbidden");
  assert.equal(await codeOf(bridge.call("publish.share", { on: true })), "forbidden");
  await review(admin, work, "请加上玩法说明");
  await bridge.call("publish.refresh", release.at);
  const view = await release.until(({ work }) => work?.versions[0]?.status === "rejected");
  assert.deepEqual(
    [view.work?.versions[0]?.reason, view.work?.canReview, view.audience, view.canShare],
    ["请加上玩法说明", false, "school", false],
  );
});

test("an archive that is changed on its way is refused", async () => {
  // A file's name in the build: the ZIP is still whole, but it is not the one that was listed.
  relay.intercept(VERSION, (body) => body.write("I", body.lastIndexOf("index.html")));
  const { stage, error, repair } = await release.failure();
  assert.deepEqual([stage, error.code, repair], ["upload", "invalidInput", null]);
  assert.match(error.message, /清单/);
  assert.deepEqual(await history(), [["1 rejected"]]);
});

test("a cancel during the upload does not claim that nothing arrived", async () => {
  // The request is held for good.
  relay.intercept(VERSION, () => new Promise(() => bridge.call("publish.cancel", release.at)));
  const { status, notes } = await release.run();
  assert.deepEqual([status, await history()], ["cancelled", [["1 rejected"]]]);
  assert.match(notes.at(-1) ?? "", /服务器可能已经收到/);
});

test("a version from another computer fails the job, which works when asked again", async () => {
  const work = await theWork();
  relay.intercept(VERSION, () => submitVersion(elsewhere, work, { "index.html": "别处的" }));
  assert.equal((await release.failure()).error.code, "conflict");
  await release.work(({ versions }) => versions.length === 2);
  await release.submit();
  assert.deepEqual(await history(), [["3 pending", "2 superseded", "1 rejected"]]);
  assert.equal(relay.seen(CREATE).length, 2);
});

test("a work that is deleted or made elsewhere is neither brought back nor overwritten", async () => {
  const { id, key } = await theWork();
  await elsewhere.ask("DELETE", `/api/projects/${id}`);
  const later = bridge.upload("publish.submit", { ...release.at, details: null }, Buffer.alloc(0));
  assert.deepEqual([await codeOf(later), await works()], ["conflict", []]);
  await release.until(({ work }) => work === null);

  relay.intercept(CREATE, () => createWork(elsewhere, { key, title: "别处的" }));
  assert.equal((await release.failure()).error.code, "conflict");
  const first = bridge.upload("publish.submit", { ...release.at, details: DETAILS }, COVER);
  assert.equal(await codeOf(first), "conflict");
  await release.work();
  const { title } = await release.submit();
  assert.deepEqual([title, await history()], ["别处的", [["1 pending"]]]);
});
