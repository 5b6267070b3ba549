// Messages that steer an answer, and messages that follow it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lastSent } from "../e2e/support/fixtures.ts";
import { App, sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { png } from "./support/files.ts";
import { bash, say, stall, use } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

async function queueOf(chat: Chat): Promise<string[]> {
  const { queue } = (await chat.reopen()).state;
  return queue.map(({ text, delivery, held }) => `${held ? "held" : delivery} ${text}`);
}

/**
 * Each action is `steer`, `followUp` or `withdraw`, and a message whose text is its id. They happen
 * while a command waits to be allowed, so the turn has another request to make.
 */
function check(actions: string[], queue: string[], after: string[]): void {
  test(actions.join(", "), async () => {
    const chat = await app.chat();
    const first = await chat.begin("跑吧", use(bash("true")), say("1"), say("2"), say("3"));
    const request = await chat.question();
    for (const [action, id = ""] of actions.map((words) => words.split(" "))) {
      if (action === "steer" || action === "followUp")
        await chat.send(id, { id, delivery: action });
      else await bridge.call("conversations.withdraw", { ...chat.at, messageId: id });
    }
    assert.deepEqual(await queueOf(chat), queue);
    await chat.answer(request, "allow");
    assert.deepEqual([(await chat.linesAfter(first)).slice(1), await queueOf(chat)], [after, []]);
  });
}

check(
  ["followUp a", "steer b", "steer c"],
  ["steer b", "steer c", "followUp a"],
  ["user: b", "user: c", "text: 1", "user: a", "text: 2"],
);
check(
  ["followUp a", "followUp b", "steer b"],
  ["steer b", "followUp a"],
  ["user: b", "text: 1", "user: a", "text: 2"],
);
check(["steer a", "followUp a"], ["followUp a"], ["text: 1", "user: a", "text: 2"]);
check(["steer a", "steer b", "withdraw a"], ["steer b"], ["user: b", "text: 1"]);
check(["steer a", "steer a"], ["steer a"], ["user: a", "text: 1"]);
check(["steer a", "withdraw a"], [], ["text: 1"]);

test("a message that steers the last words is answered once, and cannot then be withdrawn", async () => {
  const chat = await app.chat();
  await chat.beginStalled("一");
  chat.model.script([say("2")]);
  const messageId = await chat.send("二", { delivery: "steer" });
  chat.model.release("go");
  assert.deepEqual(
    [await chat.linesAfter(messageId), await lastSent(chat.model)],
    [["text: 2"], ["user: 一", "assistant: 想一想", "user: 二"]],
  );
  const { code } = await refusalOf(
    bridge.call("conversations.withdraw", { ...chat.at, messageId }),
  );
  assert.equal(code, "conflict");
});

test("a follow-up waits for a retry to finish", async () => {
  const chat = await app.chat();
  await chat.begin("一", use({ gate: "cut" }, { text: "一半" }, { cut: true }), stall("全部"));
  const second = await chat.begin("二", say("2"));
  chat.model.release("cut");
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "全部");
  assert.deepEqual(
    [await queueOf(chat), await lastSent(chat.model)],
    [["followUp 二"], ["user: 一"]],
  );
  chat.model.release("go");
  await chat.linesAfter(second);
  assert.deepEqual(await lastSent(chat.model), ["user: 一", "assistant: 全部", "user: 二"]);
});

function checkHeld(name: string, end: (chat: Chat) => Promise<void>): void {
  test(`${name} holds both kinds, and sending one again releases only that one`, async () => {
    const chat = await app.chat();
    const first = await chat.beginStalled("一");
    await chat.send("a", { id: "a", delivery: "steer" });
    await chat.send("b");
    await end(chat);
    await chat.linesAfter(first);
    assert.deepEqual(await queueOf(chat), ["held a", "held b"]);
    chat.model.script([say("好")]);
    await chat.linesAfter(await chat.send("a", { id: "a" }));
    assert.deepEqual(
      [await lastSent(chat.model), await queueOf(chat)],
      [["user: 一", "user: a"], ["held b"]],
    );
  });
}

checkHeld("an abort", (chat) => chat.abort());
checkHeld("a dead server", async () => void process.kill(app.theOnlyServer().pid, "SIGKILL"));

test("a queued message outlives a crash with its picture, and is held", async () => {
  await using own = new App();
  await own.open();
  const chat = await own.chat();
  await chat.beginStalled("一");
  const attachments = [await chat.upload("a.png", png())];
  const id = await chat.send("二", { attachments });
  await own.host.stop("SIGKILL");
  await own.open();
  assert.deepEqual((await chat.reopen()).state.queue, [
    { id, text: "二", attachments, delivery: "followUp", held: true },
  ]);
});
