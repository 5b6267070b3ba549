// Pictures: how they are stored, and what a model is sent for them.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { partsOf } from "../doubles/model/index.ts";
import { sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { contentsOf, png, putFiles } from "./support/files.ts";
import { read, say, use } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

const PICTURE = png();
const BASE64 = PICTURE.toString("base64");
const URL_OF_PICTURE = `data:image/png;base64,${BASE64}`;

const stored = ({ at: { projectId } }: Chat, attachmentId: string) =>
  bridge.download("attachments.read", { projectId, attachmentId });

/** The parts of each user message in the latest request: its words, or a picture's URL. */
async function userParts(chat: Chat): Promise<string[][]> {
  const messages = (await chat.model.requests()).at(-1)?.body?.messages ?? [];
  return messages
    .filter(({ role }) => role === "user")
    .map((said) =>
      partsOf(said).map((part) => part.text ?? (part.image_url as { url: string }).url),
    );
}

test("the signature decides the type, and the same picture is stored once", async () => {
  const chat = await app.chat();
  const first = await chat.upload("我的 草图.jpg", PICTURE);
  assert.deepEqual(
    [first, await chat.upload("again", PICTURE), await stored(chat, first.id)],
    [
      { id: first.id, name: "我的 草图.jpg", mime: "image/png" },
      { id: first.id, name: "again", mime: "image/png" },
      PICTURE,
    ],
  );
  assert.deepEqual(Object.keys(contentsOf(chat.path(".makelore/attachments"))), [first.id]);
});

function checkRefused(name: string, bytes: Buffer, message: string): void {
  test(`${name} is refused, and not stored`, async () => {
    const chat = await app.chat();
    const before = contentsOf(chat.folder);
    const error = await refusalOf(chat.upload("a.png", bytes));
    assert.deepEqual(
      [error.code, error.message, contentsOf(chat.folder)],
      ["invalidInput", `“a.png”${message}`, before],
    );
  });
}

const NO_PICTURE = "不是 PNG、JPEG、WebP 或 GIF 图片。请先把它另存为其中一种格式。";
checkRefused("a text", Buffer.from("你好"), NO_PICTURE);
checkRefused("an empty file", Buffer.alloc(0), NO_PICTURE);
checkRefused("half a picture", PICTURE.subarray(0, 40), "已损坏，无法打开。请换一张图片。");
checkRefused("21 MB", Buffer.concat([PICTURE], 21 << 20), "超过了 20 MB。请缩小后再添加。");

test("a message takes 16 pictures, in order, but not 17", async () => {
  const chat = await app.chat({ vision: true });
  const pictures = Array.from({ length: 17 }, (_, index) => png(index + 1));
  const attachments = await Promise.all(pictures.map((bytes) => chat.upload("a.png", bytes)));
  assert.deepEqual(await refusalOf(chat.send("看", { attachments })), {
    code: "invalidInput",
    message: "一条消息最多带 16 张图片。请分几次发送。",
    detail: null,
  });
  chat.model.script([say("好")]);
  await chat.linesAfter(await chat.send("看", { attachments: attachments.slice(1) }));
  const urls = pictures
    .slice(1)
    .map((bytes) => `data:image/png;base64,${bytes.toString("base64")}`);
  assert.deepEqual(await userParts(chat), [["看", ...urls]]);
});

function checkSent(vision: boolean, text: string, parts: string[], title = text): void {
  test(`“${text}” and a picture, to a model ${vision ? "with" : "without"} vision`, async () => {
    const chat = await app.chat({ vision });
    const attachments = [await chat.upload("草图.png", PICTURE)];
    chat.model.script([say("好")]);
    const lines = await chat.linesAfter(await chat.send(text, { attachments }));
    const [node] = (await chat.until(() => true)).nodes;
    assert.deepEqual(
      [lines, await userParts(chat), node, (await chat.summary()).title],
      [["text: 好"], [parts], { ...node, text, attachments }, title],
    );
    assert.deepEqual(
      [JSON.stringify(chat.feed.events).includes(BASE64), app.computer.filesHolding(BASE64)],
      [false, []],
    );
  });
}

checkSent(true, "照着做", ["照着做", URL_OF_PICTURE]);
checkSent(true, "", [URL_OF_PICTURE], "草图.png");
checkSent(false, "照着做", ["照着做", "(image omitted: model does not support images)"]);

test("a picture that is gone becomes a placeholder, and the turn succeeds", async () => {
  const chat = await app.chat({ vision: true });
  const picture = await chat.upload("草图.png", PICTURE);
  chat.model.script([say("好")]);
  await chat.linesAfter(await chat.send("一", { attachments: [picture] }));
  rmSync(chat.path(`.makelore/attachments/${picture.id}`));
  assert.deepEqual(
    [await chat.turn("二", say("2")), await userParts(chat)],
    [["text: 2"], [["一", "[图片「草图.png」已丢失，无法查看]"], ["二"]]],
  );
  assert.equal((await refusalOf(stored(chat, picture.id))).code, "notFound");
});

test("reading a picture shows it to the model and to the user", async () => {
  const chat = await app.chat({ vision: true });
  putFiles(chat.folder, { "图/蛇.png": PICTURE });
  const lines = await chat.turn("看看", use(read("图/蛇.png")), say("好"));
  const [picture] = (await chat.reopen()).nodes.flatMap((node) =>
    node.kind === "tool" ? node.tool.attachments : [],
  );
  assert.deepEqual(
    [
      lines,
      picture?.name,
      await stored(chat, picture?.id ?? ""),
      (await userParts(chat)).flat().at(-1),
    ],
    [["read 图/蛇.png: 已读取图片 图/蛇.png。", "text: 好"], "蛇.png", PICTURE, URL_OF_PICTURE],
  );
  assert.deepEqual(app.computer.filesHolding(BASE64), []);
});

test("an avatar becomes a 256×256 WebP, and is saved with its agent", async () => {
  const chat = await app.chat();
  const { projectId } = chat.at;
  const avatarImage = await bridge.upload("attachments.uploadAvatar", { projectId }, png(3));
  const agent = { ...chat.agent, avatarImage };
  await bridge.call("projects.saveAgents", { projectId, save: [agent], remove: [] });
  const webp = await stored(chat, avatarImage);
  // Lossless WebP gives each side less one, in 14 bits.
  const sides = [0, 14].map((shift) => ((webp.readUInt32LE(21) >> shift) & 0x3fff) + 1);
  assert.deepEqual(
    [webp.toString("latin1", 8, 16), sides, (await chat.project()).agents],
    ["WEBPVP8L", [256, 256], [agent]],
  );
});

test("加入项目 copies a picture under its name", async () => {
  const chat = await app.chat();
  const attachment = await chat.upload("蛇.png", PICTURE);
  const { projectId } = chat.at;
  const path = await bridge.call("attachments.addToProject", { projectId, attachment });
  assert.deepEqual([path, readFileSync(chat.path(path))], ["assets/蛇.png", PICTURE]);
});
