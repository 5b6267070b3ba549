// What the owner of a computer does with the app and its own server, so that each feature stores something.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Step } from "../doubles/model/index.ts";
import type { App } from "../host/support/app.ts";
import { attempt, resultOf } from "../host/support/calls.ts";
import type { Chat } from "../host/support/chat.ts";
import { png, putFiles } from "../host/support/files.ts";
import { assign, http, saveServer } from "../host/support/mcp.ts";
import { Panel, page } from "../host/support/panel.ts";
import { DATA_SERVICE, equip, install, skillText } from "../host/support/plugins.ts";
import { bash, edit, say, use, write } from "../host/support/replies.ts";
import { dashScopeAt } from "../host/support/services.ts";
import { OpenWorkspace } from "../host/support/workspace.ts";
import { memory } from "./commands.ts";
import { MCP_HEADERS, MCP_URL, MODEL_KEY, MODEL_URL, VENDOR_URL, type World } from "./world.ts";

export const ECHO: Step = { tool: "mcp__demo__echo", args: { text: "回声" } };

/** The owner is signed in. */
export async function workAtHome(app: App, { model, vendor }: World): Promise<void> {
  const { bridge } = app;
  await bridge.call("app.setPresence", { module: "code", visible: true });
  await bridge.call("profile.save", { name: "明明", age: 13, gender: "male" });
  await bridge.upload("profile.setAvatar", null, png(1));
  const draft = dashScopeAt(vendor, { baseUrl: VENDOR_URL });
  await bridge.call("services.saveVendor", { id: randomUUID(), draft });
  await changeSettings(app);

  const connection = { baseUrl: MODEL_URL, apiKey: MODEL_KEY };
  const chat = await app.chat({ model, connection, vision: true });
  await converse(app, chat);
  await addTools(app, chat);
  await remember(app, chat);
  await leaveUnfinished(app, chat);

  const { projectId } = chat.at;
  await chat.setPermission("ask");
  const panel = await Panel.open(app, projectId);
  await panel.preview(null, "贪吃蛇");
  await panel.call("browser.setDevice", { device: "phone" });
  await panel.until(({ device }) => device === "phone");
  bridge.unsubscribe(panel.feed);
  putFiles(chat.folder, { "package.json": '{ "devDependencies": { "vite": "*" } }' });
  await bridge.call("projects.setKind", { projectId, kind: "game" });
  await bridge.call("publish.approveBuild", { projectId });

  const workspace = await OpenWorkspace.create(app);
  await bridge.call("canvas.setDraft", { ...workspace.at, text: "背景换成星空" });
}

async function changeSettings({ bridge }: App): Promise<void> {
  const login = { username: "xiaoming", password: "test-only-proxy-password" };
  const unused = { url: "http://proxy.test:3128", bypass: "library.test" };
  await bridge.call("network.setProxy", { mode: "system", ...unused, ...login });
  await bridge.call("network.setRegistry", { url: "http://packages.test/" });
  for (const on of [true, false]) {
    await bridge.call("robot.setListening", { on });
    await bridge.call("publish.share", { on });
  }
}

async function converse({ bridge }: App, chat: Chat): Promise<void> {
  const html = page("<p>得分：0</p>", "贪吃蛇");
  chat.model.script([
    use({ reasoning: "一个文件就够。" }, write("index.html", html)),
    say("做好了。"),
  ]);
  const attachments = [await chat.upload("草图.png", png(8))];
  const first = await chat.send("照着草图做一个贪吃蛇网页", { attachments });
  await chat.linesAfter(first);
  await attempt(chat, [edit("index.html", "得分", "最高分"), bash("echo 你好")], "allowAlways");
  await bridge.call("conversations.rename", { ...chat.at, title: "期末作品" });

  const [branch] = await chat.fork(first);
  await bridge.call("conversations.setArchived", { ...branch.at, archived: true });
}

async function addTools(app: App, chat: Chat): Promise<void> {
  await assign(app, chat, await saveServer(app, "demo", http(MCP_URL, MCP_HEADERS)));
  await attempt(chat, [ECHO], "allowAlways");
  await equip(app, chat, DATA_SERVICE);
  const source = app.folder("下载/起名");
  putFiles(source, { "SKILL.md": skillText("naming", "给角色起名字") });
  await install(chat, "path", source);
}

async function remember({ bridge, computer }: App, chat: Chat): Promise<void> {
  const { projectId } = chat.at;
  await bridge.call("memory.setEnabled", { projectId, enabled: true });
  const args = { title: "不加音效", body: "机房没有耳机。", source: "user_stated" };
  await resultOf(chat, { tool: "memory_record", args });
  const [muted] = (await bridge.call("memory.graph", { projectId, around: null })).cards;
  const draft = {
    target: { type: "new", seed: randomUUID(), kind: "rule" } as const,
    title: "不能掉头",
    body: "蛇不能直接转向身后。",
    status: "active",
    tags: ["玩法"],
    aliases: ["反向"],
    sourceFiles: [],
    links: [{ relation: "related_to", id: muted?.id ?? assert.fail("nothing was recorded") }],
  };
  const id = await bridge.call("memory.save", { projectId, draft });
  for (const args of [
    ["session", "start"],
    ["rename", id, "rule.no-u-turn"],
    ["update", "--force", "--summary", "定下了规则"],
    ["mark-dirty", "--reason", "改了计分"],
  ])
    await memory(computer, chat.folder, ...args);
}

/** A stopped answer, a message that waits behind it, and a draft. */
async function leaveUnfinished({ bridge }: App, chat: Chat): Promise<void> {
  const stalled = await chat.beginStalled("加上计分");
  await chat.send("再加暂停");
  await chat.abort();
  await chat.linesAfter(stalled);
  await bridge.call("conversations.saveDraft", { ...chat.at, text: "没写完的话" });
}
