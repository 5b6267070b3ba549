import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { expect } from "@playwright/test";
import { startVendorDouble } from "../vendor/index.ts";
import { CLIP, draw } from "./index.ts";

type Asking = [path: string, body: object, headers?: Record<string, string>];

const ASYNC = { "x-dashscope-async": "enable" };
const AIGC = "/api/v1/services/aigc";
const TINY = `data:image/png;base64,${(await draw(0, [200, 200])).toString("base64")}`;

function wanImage(parameters: object, model = "wan2.7-image", headers = {}): Asking {
  const input = { messages: [{ role: "user", content: [{ text: "猫" }] }] };
  return [`${AIGC}/multimodal-generation/generation`, { model, input, parameters }, headers];
}

function wanVideo(model: string, parameters = {}, input = {}, headers: object = ASYNC): Asking {
  const body = { model, input: { prompt: "猫", ...input }, parameters };
  return [`${AIGC}/video-generation/video-synthesis`, body, { ...headers }];
}

function seedream(fields: object): Asking {
  const body = { model: "doubao-seedream-5-0-260128", prompt: "猫", ...fields };
  return ["/api/v3/images/generations", body];
}

function seedance(fields: object, text = "猫"): Asking {
  const body = { model: "doubao-seedance-2-0-260128", content: [{ type: "text", text }] };
  return ["/api/v3/contents/generations/tasks", { ...body, ...fields }];
}

function gptImage(fields: object): Asking {
  return ["/v1/images/generations", { model: "gpt-image-2.6-flare", prompt: "猫", ...fields }];
}

async function start(t: TestContext) {
  const vendor = await startVendorDouble();
  t.after(() => vendor.close());
  const authorization = `Bearer ${vendor.key}`;
  const post = ([path, body, headers]: Asking) =>
    fetch(vendor.origin + path, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  return { media: vendor.media, post, authorization };
}

function refuses(name: string, asking: Asking, status = 400): void {
  test(`it refuses ${name}`, async (t) => {
    const { media, post } = await start(t);
    assert.deepEqual([(await post(asking)).status, media.orders], [status, []]);
  });
}

refuses("Wan's size with an x", wanImage({ size: "1328x1328" }));
refuses("too few pixels for wan2.6", wanImage({ size: "1024*1024" }, "wan2.6-t2i"));
refuses("a size that Qwen does not list", wanImage({ size: "1280*1280" }, "qwen-image-plus"));
refuses("an edit of nothing", wanImage({}, "qwen-image-edit-plus"));
refuses("a model at another's route", wanImage({}, "wan2.5-t2i-preview"));
refuses("a task at the route that answers", wanImage({}, "wan2.7-image", ASYNC), 403);
refuses("a video that is no task", wanVideo("wan2.7-t2v", {}, {}, {}), 403);
refuses("Wan's resolution in lower case", wanVideo("wan2.7-t2v", { resolution: "720p" }));
refuses("wan2.6's first frame for wan2.7", wanVideo("wan2.7-i2v", {}, { img_url: TINY }));
refuses("a tiny first frame", wanVideo("wan2.6-i2v", {}, { img_url: TINY }));
refuses("too few pixels for Seedream", seedream({ size: "1024x1024" }));
refuses("bare base 64", seedream({ image: TINY.split(",")[1] }));
refuses("a model that is not activated", seedream({ model: "doubao-other" }), 404);
refuses("Seedance's resolution in upper case", seedance({ resolution: "720P" }));
refuses("three seconds of Seedance", seedance({ duration: 3 }));
refuses("sides that are no multiples of 16", gptImage({ size: "1000x1000" }));
refuses("a retired model", gptImage({ model: "dall-e-3" }));

function bills(name: string, asking: Asking, billed: object, order = {}): void {
  test(`it bills ${name}`, async (t) => {
    const { media, post } = await start(t);
    assert.equal((await post(asking)).status, 200);
    expect((await media.job(0, ({ status }) => status === "done")).order).toMatchObject(order);
    assert.deepEqual(media.billed, { images: 0, seconds: 0, ...billed });
  });
}

bills("four of Wan's pictures unless told", wanImage({ size: "1K" }), { images: 4 });
bills("one of Seedream's whatever it is told", seedream({ n: 4 }), { images: 1 });
bills("the seconds that a prompt names", seedance({ duration: 4 }, "猫 --dur 15"), { seconds: 15 });
bills(
  "1080P when wan2.6 is told in wan2.7's way",
  wanVideo("wan2.6-t2v", { resolution: "720P" }),
  { seconds: 5 },
  { lines: 1080 },
);

test("a download that was cut is whole the next time, and takes neither a key nor HEAD", async (t) => {
  const { media, post, authorization } = await start(t);
  media.next("cutDownload");
  await post(seedance({}));
  const url = `${(await media.job(0, ({ status }) => status === "done")).results[0]?.url}`;
  await assert.rejects((await fetch(url)).arrayBuffer(), /terminated/);
  assert.deepEqual(Buffer.from(await (await fetch(url)).arrayBuffer()), CLIP);
  assert.equal((await fetch(url, { headers: { authorization } })).status, 400);
  assert.equal((await fetch(url, { method: "HEAD" })).status, 403);
});
