// From a form to works, in each vendor's shape.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { draw, type Fate, inspect, type Shape } from "../doubles/media/index.ts";
import { App } from "./support/app.ts";
import type { GenerationStatus, GenerationTask } from "./support/bridge.ts";
import { fillSlots } from "./support/canvas.ts";
import {
  canvasAtSchool,
  OpenWorkspace,
  PRICE,
  pointsUsed,
  type Values,
  VIDEO,
} from "./support/workspace.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { admin } = await canvasAtSchool(app);
const PHOTO = await draw(0, [800, 600]);

/** The default models of a shape, or one of DashScope's others. */
type Maker = Shape | `${"wan" | "qwen"}${string}`;

async function start(maker: Maker, values: Values) {
  const [vendor, usedBefore] = [await app.startVendor(), await pointsUsed(app)];
  if (maker === "dashscope" || maker === "ark" || maker === "openai")
    await fillSlots(admin, vendor, maker);
  else await fillSlots(admin, vendor, "dashscope", { [`${values.medium ?? "image"}`]: [maker] });
  const { media } = vendor;
  const workspace = await OpenWorkspace.create(app, values);

  /** The user has what the vendor made, pays for just that, and has learnt nothing of the vendor. */
  const expectSettled = async (task: GenerationTask, status: GenerationStatus, works: number) => {
    assert.deepEqual([task.status, task.assetIds.length, media.complaints], [status, works, []]);
    const files = await Promise.all(task.assetIds.map((id) => workspace.download(id)));
    const made = media.jobs.flatMap(({ results }) => results.map(({ bytes }) => bytes));
    assert.ok(files.length === made.length && files.every((file, at) => made[at]?.equals(file)));
    const points = media.billed.images * PRICE.images + media.billed.seconds * PRICE.seconds;
    assert.deepEqual([task.points, (await pointsUsed(app)) - usedBefore], [points, points]);

    const heard = JSON.stringify(workspace.feed.events);
    const secrets = media.jobs.flatMap(({ id, order }) => [
      id,
      order.model,
      JSON.stringify(order.prompt),
    ]);
    for (const secret of [...secrets, vendor.origin, vendor.key, "主体：", "Signature"])
      assert.ok(!heard.includes(secret), `${secret} is in ${heard}`);
    assert.doesNotMatch(heard, /price|cost|model|vendor"|url"/i);
  };
  return { media, workspace, expectSettled };
}

function checkPictures(maker: Maker): void {
  test(`${maker} makes pictures in every aspect, and bills no more than were asked for`, async () => {
    const { media, workspace, expectSettled } = await start(maker, { count: 2 });
    const task = await workspace.generate();
    await expectSettled(task, "done", 2);
    assert.equal(task.quote.points, task.points);
    const [asset] = (await workspace.until()).assets;
    const { format, size } = (await inspect(await workspace.download(asset?.id))) ?? {};
    assert.deepEqual([asset?.mime, [asset?.width, asset?.height]], [`image/${format}`, size]);
    assert.equal(task.quote.format.toLowerCase(), format);
    assert.deepEqual((await inspect(await workspace.download(asset?.id, true)))?.size, [512, 512]);

    // Turned down once it has been found valid, so that nothing need be drawn or awaited.
    for (const aspect of ["4:3", "3:4", "16:9", "9:16"]) {
      await workspace.set({ aspect });
      media.next("refusal");
      assert.match(`${(await workspace.generate()).problem?.message}`, /审核/, aspect);
    }
    assert.deepEqual([media.complaints, media.orders.filter((it) => it.watermark)], [[], []]);
  });
}

for (const maker of ["dashscope", "ark", "openai"] as const) checkPictures(maker);
for (const model of ["wan2.6-t2i", "wan2.5-t2i-preview", "qwen-image-plus"] as const)
  checkPictures(model);

function checkOrder(
  name: string,
  maker: Maker,
  values: Values,
  order: Record<string, unknown>,
): void {
  test(`${maker} makes ${name}`, async () => {
    const { media, workspace, expectSettled } = await start(maker, values);
    if ("references" in order)
      await workspace.set({ reference: (await workspace.upload(PHOTO)).id });
    const task = await workspace.generate();
    await expectSettled(task, "done", 1);
    assert.equal(task.quote.points, task.points);
    const prompt = expect.stringContaining("一只橘猫");
    expect(media.orders).toMatchObject([{ prompt, references: [], watermark: false, ...order }]);
  });
}

const FROM_PHOTO = { references: [{ format: "jpeg", size: [800, 600], hasExif: false }] };
for (const maker of ["dashscope", "ark", "openai", "qwen-image-edit-plus"] as const)
  checkOrder("a picture from a reference", maker, {}, FROM_PHOTO);
for (const maker of ["dashscope", "ark", "wan2.6-t2v"] as const)
  checkOrder(
    "a video from text",
    maker,
    { ...VIDEO, aspect: "3:4" },
    { seconds: 4, lines: 720, ratio: "3:4" },
  );
for (const maker of ["dashscope", "ark", "wan2.6-i2v"] as const)
  checkOrder("a video from a first frame", maker, VIDEO, {
    ...FROM_PHOTO,
    lines: 720,
    ratio: "adaptive",
  });
checkOrder(
  "its shortest video for a shorter one",
  "ark",
  { ...VIDEO, duration: 2 },
  { seconds: 4 },
);
checkOrder(
  "no longer a video than was quoted",
  "ark",
  { ...VIDEO, motion: "跑 --dur 15" },
  { seconds: 4 },
);

test("a work is the next one's reference", async () => {
  const { media, workspace } = await start("openai", { aspect: "16:9" });
  const [reference = null] = (await workspace.generate()).assetIds;
  await workspace.set({ reference });
  assert.equal((await workspace.generate()).status, "done");
  const { width = 0, height = 0 } = (await workspace.until()).assets[0] ?? {};
  assert.deepEqual(media.orders[1]?.references[0]?.size, [width, height]);
  expect(Number(width) / Number(height)).toBeCloseTo(16 / 9, 1);
});

function checkFates(
  maker: Maker,
  values: Values,
  fates: Fate[],
  status: GenerationStatus,
  advice: RegExp,
): void {
  test(`${maker}'s ${values.medium ?? "image"}: ${fates.join(", then ")} ends as ${status}`, async () => {
    const { media, workspace, expectSettled } = await start(maker, values);
    media.next(...fates);
    const task = await workspace.generate();
    await expectSettled(task, status, fates.filter((fate) => fate === "fine").length);
    assert.match(task.problem?.message ?? "", advice);
  });
}

for (const shape of ["dashscope", "ark", "openai"] as const) {
  checkFates(shape, { count: 4 }, ["fine", "moderated"], "partial", /审核/);
  checkFates(shape, {}, ["balance"], "failed", /余额|欠费/);
  checkFates(shape, {}, ["rateLimit", "fine"], "done", /^$/);
}
checkFates("dashscope", {}, ["badKey"], "failed", /密钥|Key/);

for (const shape of ["dashscope", "ark"] as const) {
  checkFates(shape, VIDEO, ["moderated"], "failed", /审核/);
  checkFates(shape, VIDEO, ["failed"], "failed", /请/);

  test(`${shape}'s queued video is withdrawn, and costs nobody anything`, async () => {
    const { media, workspace, expectSettled } = await start(shape, VIDEO);
    media.hold("queued");
    const task = await workspace.confirm();
    const job = await media.job();
    await workspace.cancel(task);
    await expectSettled(await workspace.task(task), "cancelled", 0);
    assert.equal(job.status, "cancelled");
  });

  test(`${shape}'s video that has begun still arrives after a cancel`, async () => {
    const { media, workspace, expectSettled } = await start(shape, VIDEO);
    const release = media.hold();
    const task = await workspace.confirm();
    await media.job();
    await workspace.cancel(task);
    await workspace.task(task, "cancelling");
    release();
    await expectSettled(await workspace.task(task), "done", 1);
  });
}

test("a cancel during the second of four pictures keeps two, and orders no more", async () => {
  const { media, workspace, expectSettled } = await start("openai", { count: 4 });
  const release = media.hold("running", 1);
  const task = await workspace.confirm();
  await media.job(1);
  await workspace.cancel(task);
  release();
  await expectSettled(await workspace.task(task), "cancelled", 2);
});

test("an order whose reply is lost is not sent again, and the user does not pay", async () => {
  const usedBefore = await pointsUsed(app);
  const { media, workspace } = await start("ark", { count: 2 });
  media.next("lostReply");
  const { status, points } = await workspace.generate();
  assert.deepEqual([status, points, media.jobs.length], ["unknown", 0, 1]);
  assert.equal(await pointsUsed(app), usedBefore);
});
