// OpenAI's own SDK against the double. DashScope's and Ark's are in `tests/real`.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import OpenAI from "openai";
import { startVendorDouble } from "../vendor/index.ts";
import { draw, inspect } from "./index.ts";

const ASKING = { model: "gpt-image-2.6-flare", prompt: "一只猫" };

async function start(t: TestContext) {
  const vendor = await startVendorDouble();
  t.after(() => vendor.close());
  const { images } = new OpenAI({ baseURL: vendor.baseUrl, apiKey: vendor.key, maxRetries: 0 });
  return { images, media: vendor.media };
}

test("it generates different pictures, of the size and format that were asked for", async (t) => {
  const { images, media } = await start(t);
  const reply = await images.generate({
    ...ASKING,
    n: 2,
    size: "1536x1024",
    output_format: "webp",
  });
  const [first, second] = reply.data?.map(({ b64_json = "" }) => b64_json) ?? [];
  const { format, size } = (await inspect(Buffer.from(`${second}`, "base64"))) ?? {};
  assert.deepEqual([format, size, media.billed.images], ["webp", [1536, 1024], 2]);
  assert.notEqual(first, second);
});

test("it edits one picture, or several", async (t) => {
  const { images, media } = await start(t);
  const image = new File([new Uint8Array(await draw(0, [64, 48]))], "猫.png", {
    type: "image/png",
  });
  await images.edit({ ...ASKING, image });
  await images.edit({ ...ASKING, image: [image, image], n: 2 });
  const references = media.orders.map((order) => order.references.map(({ size }) => `${size}`));
  assert.deepEqual([references, media.billed.images], [[["64,48"], ["64,48", "64,48"]], 3]);
});

test("refusals are thrown as the SDK's own errors, and only a lost reply is billed", async (t) => {
  const { images, media } = await start(t);
  media.next("moderated", "balance", "failed", "lostReply");
  await assert.rejects(images.generate(ASKING), { status: 400, code: "moderation_blocked" });
  await assert.rejects(images.generate(ASKING), { status: 429, code: "insufficient_quota" });
  await assert.rejects(images.generate(ASKING), OpenAI.InternalServerError);
  await assert.rejects(images.generate(ASKING), OpenAI.APIConnectionError);
  await assert.rejects(images.generate({ ...ASKING, response_format: "url" }), /Unknown parameter/);
  await media.job(2, ({ status }) => status === "done");
  assert.equal(media.billed.images, 1);
});
