// Images are kept by id and read for each request.

import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APIS, DONE, says, setUp } from "./support/index.ts";

const PNG_BASE64 =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const PNG = Buffer.from(PNG_BASE64, "base64");
const PICTURE = { id: `${"a".repeat(32)}.png`, name: "截图.png", mime: "image/png" };
const STORED = join(".makelore", "attachments", PICTURE.id);

for (const api of APIS) {
  test(`${api}: an image without text reaches the model but not the history`, async (t) => {
    const project = await setUp(t, [says("看到了")]);
    project.write(STORED, PNG);
    const channel = await project.open({ model: { api } });
    await channel.turn("", [PICTURE]);

    assert.equal(channel.said.at(-1), "assistant: 看到了");
    assert.ok(JSON.stringify(await project.lastRequest()).includes(PNG_BASE64));
    assert.ok(!project.history.includes(PNG_BASE64));
  });
}

test("a deleted image becomes a placeholder and the turn succeeds", async (t) => {
  const project = await setUp(t, [says("看到了"), says("好")]);
  const file = project.write(STORED, PNG);
  const channel = await project.open();
  await channel.turn("看图", [PICTURE]);
  rmSync(file);

  assert.deepEqual(await channel.turn("继续"), DONE);
  assert.deepEqual(await project.lastSent(), [
    "user: 看图[图片「截图.png」已丢失，无法查看]",
    "assistant: 看到了",
    "user: 继续",
  ]);
});

test("a model without vision is sent no image", async (t) => {
  const project = await setUp(t, [says("好")]);
  project.write(STORED, PNG);
  await (await project.open({ model: { vision: false } })).turn("看图", [PICTURE]);

  assert.doesNotMatch(JSON.stringify(await project.lastRequest()), /image_url/);
});

test("neither a path nor a link sends an image from elsewhere", async (t) => {
  const project = await setUp(t, [says("好")]);
  project.write(join(project.attachmentsDir, "keep"), "");
  symlinkSync(project.write("private.png", PNG), join(project.cwd, STORED));
  await (await project.open()).turn("看图", [PICTURE, { ...PICTURE, id: "../../private.png" }]);

  assert.deepEqual(await project.lastSent(), ["user: 看图[图片「截图.png」已丢失，无法查看]"]);
  assert.doesNotMatch(JSON.stringify(await project.lastRequest()), /image_url/);
});
