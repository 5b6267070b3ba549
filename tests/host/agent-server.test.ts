// When Node runs, and when it does not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import { kill } from "../e2e/support/processes.ts";
import { App } from "./support/app.ts";
import type { TimelineNode } from "./support/bridge.ts";
import { bash, edit, say, use, write } from "./support/replies.ts";
import { lineOf } from "./support/timeline.ts";

test("one server carries every conversation, and ends once the user has left and all is done", async () => {
  await using app = new App();
  await app.open();
  const keys = ["key-of-the-first", "key-of-the-second", "key-of-the-third"];
  const chats = await Promise.all(keys.map((apiKey) => app.chat({ connection: { apiKey } })));
  assert.deepEqual(app.agentServers(), []);

  const ids = await Promise.all(chats.map((chat) => chat.beginStalled("你好")));
  const server = app.theOnlyServer();
  await app.bridge.call("app.setPresence", { module: null, visible: true });
  for (const [index, chat] of chats.entries()) {
    chat.model.release("go");
    assert.deepEqual(await chat.linesAfter(ids[index] ?? ""), ["text: 想一想"]);
    assert.deepEqual(
      (await chat.model.requests()).map(({ key }) => key),
      [keys[index]],
    );
  }
  await expectEnded([server]);
});

test("a warm server is used again, until the user leaves Code", async () => {
  await using app = new App();
  await app.open();
  const chat = await app.chat();
  await app.bridge.call("conversations.prepare", chat.at);
  const server = app.theOnlyServer();
  await chat.turn("你好", say("在"));
  assert.deepEqual(app.theOnlyServer(), server);
  await app.bridge.call("app.setPresence", { module: null, visible: true });
  await expectEnded([server]);
});

test("a killed server is reported, nothing is sent twice, and exactly one replaces it", async () => {
  await using app = new App();
  await app.open();
  const [busy, warm] = [await app.chat(), await app.chat()];
  await warm.turn("一", say("1"));
  const id = await busy.beginStalled("一");
  kill(app.theOnlyServer().pid);
  assert.deepEqual(await busy.linesAfter(id), [
    "text (stopped): 想一想",
    "error agentServer: 智能体服务意外退出了。已有的对话都还在，重新发送或继续即可，服务会自动重启。",
  ]);

  const answers = await Promise.all([busy, warm].map((chat) => chat.turn("二", say("2"))));
  assert.deepEqual(answers, [["text: 2"], ["text: 2"]]);
  app.theOnlyServer();
  assert.deepEqual(await lastSent(busy.model), ["user: 一", "user: 二"]);
  assert.deepEqual(await lastSent(warm.model), ["user: 一", "assistant: 1", "user: 二"]);
});

test("after a restart a conversation looks the same and opens without Node", async () => {
  await using app = new App();
  await app.open();
  const chat = await app.chat({ permission: "full" });
  await chat.turn(
    "做一个网页",
    use({ reasoning: "先写。" }, { text: "我来。" }, write("a.html", "旧")),
    use(edit("a.html", "旧", "新"), bash("cat a.html; exit 3")),
    say("做好了。"),
  );
  await chat.turn("再来", { error: { status: 402, body: "Payment required" } });
  const stopped = await chat.beginStalled("还有");
  await chat.send("排着的");
  await chat.abort();
  await chat.linesAfter(stopped);
  await app.bridge.call("conversations.saveDraft", { ...chat.at, text: "写了一半" });
  const before = await chat.reopen();

  await app.restart();
  const after = await chat.reopen();
  const apartFromIds = (nodes: TimelineNode[]) =>
    nodes.map((node) => ({ ...node, id: node.kind === "user" ? node.id : "" }));
  assert.deepEqual(
    { ...after, nodes: apartFromIds(after.nodes) },
    { ...before, nodes: apartFromIds(before.nodes) },
  );
  assert.equal(await app.bridge.call("conversations.draft", chat.at), "写了一半");
  assert.deepEqual(app.host.descendants(), []);
});

test("a turn that a power cut ended says so, and can be continued", async () => {
  await using app = new App();
  await app.open();
  const chat = await app.chat();
  await chat.begin("跑吧", use(bash("touch a.txt")));
  await chat.question();

  // Frozen, or it would notice that the host is gone and store an abort.
  const server = app.theOnlyServer();
  process.kill(server.pid, "SIGSTOP");
  await app.host.stop("SIGKILL");
  await expectEnded([server]);
  await app.open();
  assert.deepEqual((await chat.reopen()).nodes.map(lineOf), [
    "user: 跑吧",
    "bash touch a.txt (stopped): ",
    "error agentServer: 上一次回答没有完成。",
  ]);
  assert.deepEqual(await chat.turn("继续", say("好")), ["text: 好"]);
});
