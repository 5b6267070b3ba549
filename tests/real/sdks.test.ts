// The vendors' own Python SDKs against the doubles, which shows that those speak as the vendors do.

import assert from "node:assert/strict";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { CLIP, draw, inspect } from "../doubles/media/index.ts";
import { User } from "../host/support/user.ts";
import { environment } from "./conda.ts";

/** The second is Ark's part of `volcengine-python-sdk`, without a package for each other service. */
const LIBRARIES = ["dashscope==2.0.2", "volcengine-ark-runtime==5.0.54"];
const FRAME = `data:image/jpeg;base64,${(await draw(0, [640, 480], "jpeg")).toString("base64")}`;
const [SEEDREAM, SEEDANCE] = ["doubao-seedream-5-0-260128", "doubao-seedance-2-0-260128"];

const python = join(environment("sdks", [], LIBRARIES), "python");
const user = new User();
after(() => user[Symbol.asyncDispose]());
const vendor = await user.startVendor();
const { media } = vendor;
const script = join(import.meta.dirname, "sdks.py");
const sdks = user.computer.start(python, [script, vendor.origin, vendor.key]);
const replies = createInterface(sdks.child.stdout)[Symbol.asyncIterator]();

async function call(name: string, args: object) {
  sdks.child.stdin.write(`${JSON.stringify([name, args])}\n`);
  return JSON.parse(`${(await sdks.whileRunning(replies.next())).value}`);
}

const bytesAt = async (url: string) => Buffer.from(await (await fetch(url)).arrayBuffer());
const sizeAt = async (url: string) => (await inspect(await bytesAt(url)))?.size;
const asking = (...images: string[]) => [
  { role: "user", content: [...images.map((image) => ({ image })), { text: "一只猫" }] },
];

test("DashScope answers with pictures, and bills four of Wan's unless told", async () => {
  const args = { model: "wan2.7-image", messages: asking(), size: "1024*768" };
  const { output, usage } = await call("ImageGeneration.call", args);
  assert.deepEqual([output.choices.length, usage.image_count], [4, 4]);
  assert.deepEqual(await sizeAt(output.choices[3].message.content[0].image), [1024, 768]);
});

test("DashScope edits a picture", async () => {
  const args = { model: "qwen-image-edit-plus", messages: asking(FRAME), size: "800*600" };
  const { output } = await call("MultiModalConversation.call", args);
  assert.deepEqual(await sizeAt(output.choices[0].message.content[0].image), [800, 600]);
  expect(media.orders.at(-1)).toMatchObject({ count: 1, references: [{ size: [640, 480] }] });
});

test("DashScope makes pictures as a task, on the newer route and the older", async () => {
  const args = { n: 1, size: "1280*1280" };
  const newer = { ...args, model: "wan2.6-t2i", messages: asking() };
  const task = (await call("ImageGeneration.async_call", newer)).output.task_id;
  const { output } = await call("ImageGeneration.wait", { task });
  assert.deepEqual(await sizeAt(output.choices[0].message.content[0].image), [1280, 1280]);

  const older = { ...args, model: "wan2.5-t2i-preview", prompt: "一只猫" };
  const { results } = (await call("ImageSynthesis.call", older)).output;
  assert.deepEqual(await sizeAt(results[0].url), [1280, 1280]);
});

function checkVideo(model: string, args: object, order: Record<string, unknown>): void {
  test(`DashScope makes a video with ${model}`, async () => {
    const { output } = await call("VideoSynthesis.call", { model, prompt: "猫跑过", ...args });
    assert.deepEqual(await bytesAt(output.video_url), CLIP);
    expect(media.orders.at(-1)).toMatchObject({ model, prompt: "猫跑过", ...order });
  });
}

const FROM_FRAME = { references: [{ size: [640, 480] }] };
checkVideo("wan2.7-t2v", { resolution: "720P", ratio: "3:4" }, { lines: 720, ratio: "3:4" });
checkVideo("wan2.6-t2v", { size: "720*1280", duration: 9 }, { ratio: "9:16", seconds: 9 });
checkVideo("wan2.7-i2v", { media: [{ type: "first_frame", url: FRAME }] }, FROM_FRAME);
checkVideo("wan2.6-i2v", { img_url: FRAME }, { ...FROM_FRAME, lines: 1080 });

test("DashScope withdraws a task that is pending, and only then", async (t) => {
  t.after(media.hold("queued"));
  const args = { model: "wan2.7-t2v", prompt: "猫跑过" };
  const task = (await call("VideoSynthesis.async_call", args)).output.task_id;
  assert.equal((await call("VideoSynthesis.cancel", { task })).status_code, 200);
  assert.equal((await call("VideoSynthesis.wait", { task })).output.task_status, "CANCELED");
  assert.equal((await call("VideoSynthesis.cancel", { task })).code, "UnsupportedOperation");
});

test("DashScope's refusals reach its SDK, of an order and of a result", async () => {
  media.next("refusal", "moderated");
  const args = { model: "wan2.7-t2v", prompt: "猫跑过" };
  const code = "DataInspectionFailed";
  expect(await call("VideoSynthesis.async_call", args)).toMatchObject({ status_code: 400, code });
  const failed = { status_code: 200, output: { task_status: "FAILED", code } };
  expect(await call("VideoSynthesis.call", args)).toMatchObject(failed);
});

test("Ark makes a picture, and edits one", async () => {
  const args = { model: SEEDREAM, prompt: "一只猫" };
  const { data, usage } = await call("ark.images.generate", { ...args, size: "2560x1440" });
  assert.deepEqual([await sizeAt(data[0].url), usage.generated_images], [[2560, 1440], 1]);

  const edit = { ...args, image: FRAME, response_format: "b64_json" };
  const [{ b64_json }] = (await call("ark.images.generate", edit)).data;
  assert.equal((await inspect(Buffer.from(b64_json, "base64")))?.format, "jpeg");
  expect(media.orders.at(-1)).toMatchObject({ ...FROM_FRAME, watermark: true });
});

const TASKS = "ark.content_generation.tasks";
const TEXT = { type: "text", text: "猫跑过" };

test("Ark makes a video from a first frame, and cannot withdraw it once begun", async () => {
  const release = media.hold();
  const frame = { type: "image_url", image_url: { url: FRAME }, role: "first_frame" };
  const args = { model: SEEDANCE, content: [TEXT, frame], resolution: "720p", duration: 6 };
  const task = { task_id: (await call(`${TASKS}.create`, args)).id };
  assert.equal((await call(`${TASKS}.get`, task)).status, "running");
  assert.equal((await call(`${TASKS}.delete`, task)).raised, "ArkConflictError");
  release();
  const { order } = await media.job(media.jobs.length - 1, ({ status }) => status === "done");
  const { status, content } = await call(`${TASKS}.get`, task);
  assert.deepEqual([status, await bytesAt(content.video_url)], ["succeeded", CLIP]);
  expect(order).toMatchObject({ ...FROM_FRAME, seconds: 6, lines: 720 });
});

test("Ark withdraws a queued task", async (t) => {
  t.after(media.hold("queued"));
  const { id: task_id } = await call(`${TASKS}.create`, { model: SEEDANCE, content: [TEXT] });
  await call(`${TASKS}.delete`, { task_id });
  assert.equal((await call(`${TASKS}.get`, { task_id })).status, "cancelled");
});

test("Ark's refusals are raised as its SDK's own errors", async () => {
  const refusalOf = (changes: object = {}) =>
    call("ark.images.generate", { model: SEEDREAM, prompt: "一只猫", ...changes });
  media.next("refusal", "balance");
  assert.deepEqual(
    [await refusalOf(), await refusalOf(), await refusalOf({ size: "1024x1024" })],
    [
      { raised: "ArkBadRequestError", code: "InputTextSensitiveContentDetected" },
      { raised: "ArkPermissionDeniedError", code: "AccountOverdueError" },
      { raised: "ArkBadRequestError", code: "InvalidParameter" },
    ],
  );
});
