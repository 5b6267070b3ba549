// What a school's server is told about a conversation, and when.

import assert from "node:assert/strict";
import { test } from "node:test";
import { App, PUPIL } from "./support/app.ts";
import type { ObservedMessage, OutboxEntry } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { png } from "./support/files.ts";
import { say, use, write } from "./support/replies.ts";

const exchange = (question: string, answer: string): ObservedMessage[] => [
  { fromUser: true, text: question },
  { fromUser: false, text: answer },
];

function read({ bridge }: App, { at }: Chat) {
  return bridge.call("sync.read", { conversationId: at.conversationId });
}

function only({ bridge }: App, state: OutboxEntry["state"]) {
  const feed = bridge.subscribe("sync.watch", null);
  return feed.until(({ entries }) => entries.length === 1 && entries[0]?.state === state);
}

test("the server gets the words of a turn, which are what the user is shown", async () => {
  await using app = new App();
  const school = await app.openAtSchool();
  const chat = await app.chat();
  const attachments = [await chat.upload("我的照片.png", png())];
  chat.model.script([
    use({ reasoning: "先想一想" }, write("game.js", "let score = 0;")),
    say("做好了。\n\n```js\nlet score = 0;\n```"),
  ]);
  await chat.linesAfter(await chat.send("做一个游戏", { attachments }));
  await only(app, "sent");

  const get = await school.readerFor(PUPIL);
  const { user } = await app.signedIn();
  const stored = await get<{ messages: ObservedMessage[] }>(
    `/api/observations/${user.id}/${chat.at.conversationId}`,
  );
  assert.deepEqual(stored.messages, exchange("做一个游戏", "做好了。"));
  assert.deepEqual(await read(app, chat), { sent: stored.messages, waiting: null });
  for (const text of ["game.js", "score", "先想一想", "我的照片", chat.folder]) {
    assert.deepEqual([text, school.computer.filesHolding(text)], [text, []]);
  }
});

test("what could not be sent survives a kill, and goes when the school is back", async () => {
  await using app = new App({ packaged: true });
  await app.computer.startKeyring();
  const school = await app.openAtSchool();
  const chat = await app.chat();
  await chat.turn("第一问", say("第一答"));
  await only(app, "sent");
  const first = exchange("第一问", "第一答");
  const both = [...first, ...exchange("第二问", "第二答")];

  await school.stop();
  await chat.turn("第二问", say("第二答"));
  const feed = app.bridge.subscribe("sync.watch", null);
  const { problem } = await feed.until(({ retryAt }) => retryAt !== null);
  assert.equal(problem?.code, "unreachable");
  await app.reboot("SIGKILL");
  assert.deepEqual(await read(app, chat), { sent: first, waiting: both });

  await school.restart();
  await app.bridge.call("sync.retry", null);
  await only(app, "sent");
  assert.deepEqual(await read(app, chat), { sent: both, waiting: null });
  assert.notDeepEqual(school.computer.filesHolding("第二答"), []);
});

test("what waits is sent as its owner, not as the next user", async () => {
  await using app = new App();
  const school = await app.openAtSchool();
  const next = { name: "小刚", password: PUPIL.password };
  await school.addUser(next);
  await school.stop();
  await (await app.chat()).turn("小红的问题", say("好"));
  await only(app, "waiting");
  await app.bridge.call("account.logout", null);

  await school.restart();
  await app.signIn(next, school.address);
  await (await app.chat()).turn("小刚的问题", say("好"));
  await only(app, "sent");
  assert.deepEqual(school.computer.filesHolding("小红的问题"), []);
  await app.signIn(PUPIL, school.address);
  await only(app, "sent");
  assert.notDeepEqual(school.computer.filesHolding("小红的问题"), []);
});
