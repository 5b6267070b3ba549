// Behind the gateway, each request gets its token from the host.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ABORTED, type Channel, DONE, fails, says, setUp, WRITE } from "./support/index.ts";

const GATEWAY = { model: { apiKey: null, keyFromHost: true } };
const TOKENS = { keys: ["wsg_first", "wsg_second"] };

async function supply(channel: Channel, key: string | null): Promise<void> {
  await channel.next("needKey");
  channel.send({ type: "key", key });
}

test("a run outlives its first token, and stores none", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE] }, says("好")], TOKENS);
  const channel = await project.open(GATEWAY);
  channel.prompt("做网页");
  await supply(channel, "wsg_first");
  channel.answer((await channel.next("toolCall")).callId);
  await supply(channel, "wsg_second");

  assert.deepEqual(await channel.finish(), DONE);
  assert.deepEqual(await project.keysSent(), TOKENS.keys);
  assert.doesNotMatch(project.history, /wsg_/);
});

test("a retry asks again", async (t) => {
  const project = await setUp(t, [fails(503, "busy"), says("好")], TOKENS);
  const channel = await project.open(GATEWAY);
  channel.prompt("你好");
  for (const token of TOKENS.keys) await supply(channel, token);
  await channel.finish();
  assert.deepEqual([channel.said.at(-1), await project.keysSent()], ["assistant: 好", TOKENS.keys]);
});

test("with no token the failure is marked as the gateway's", async (t) => {
  const channel = await (await setUp(t, [], TOKENS)).open(GATEWAY);
  channel.prompt("你好");
  await supply(channel, null);
  await channel.finish();
  assert.match(channel.lastAnswer?.errorMessage ?? "", /^401.* \[gateway\]$/);
});

test("an abort does not wait for a token, and sends nothing", async (t) => {
  const project = await setUp(t, [says("好")], TOKENS);
  const channel = await project.open(GATEWAY);
  channel.prompt("你好");
  await channel.next("needKey");
  channel.send({ type: "abort" });
  assert.deepEqual(await channel.finish(), ABORTED);
  assert.deepEqual(await project.keysSent(), []);
});

test("closing does not wait for a token", async (t) => {
  const project = await setUp(t, [says("好")], TOKENS);
  const first = await project.open(GATEWAY);
  first.prompt("一");
  await first.next("needKey");
  const channel = await project.reopen(first, GATEWAY);
  channel.prompt("二");
  await supply(channel, "wsg_second");
  assert.deepEqual(await channel.finish(), DONE);
});
