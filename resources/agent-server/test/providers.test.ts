// What providers demand and how they fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Reply } from "../../../tests/doubles/model/index.ts";
import {
  APIS,
  DONE,
  fails,
  KEY,
  type Project,
  says,
  setUp,
  sharedServer,
  startServer,
  WRITE,
} from "./support/index.ts";

const STRICT = { requireReasoningReplay: true, models: ["double-chat", "double-other"] };
const THINKS_AND_WRITES = { steps: [{ reasoning: "先写页面" }, WRITE] };
const OVERFLOW = fails(400, "输入内容过长，超出了模型的上下文长度");
/** Pi asks for a second summary when it cuts inside a turn. */
const SUMMARIES = ["<conversation>", "# Conversation"].map((when) => ({ ...says("摘要"), when }));

async function replayedReasoning(project: Project): Promise<(string | undefined)[]> {
  const { messages } = await project.lastRequest();
  return messages
    .filter((message) => message.tool_calls)
    .map((message) => message.reasoning_content);
}

test("reasoning is replayed after a restart", async (t) => {
  const project = await setUp(t, [THINKS_AND_WRITES, says("好"), says("还在")], STRICT);
  const server = startServer();
  await (await project.open({ server })).turn("做网页");
  await server.stop();
  const channel = await project.open();
  await channel.turn("还在吗");

  assert.equal(channel.said.at(-1), "assistant: 还在");
  assert.deepEqual(await replayedReasoning(project), ["先写页面"]);
});

test("reasoning is replayed after a compaction", async (t) => {
  const replies = [...SUMMARIES, says("一"), says("二"), THINKS_AND_WRITES, OVERFLOW, says("好")];
  const project = await setUp(t, replies, STRICT);
  const channel = await project.open();
  for (const text of ["一", "二", "做网页"]) await channel.turn(text);

  assert.deepEqual(channel.all("compacted"), [{ type: "compacted", error: null }]);
  assert.equal(channel.said.at(-1), "assistant: 好");
  assert.deepEqual(await replayedReasoning(project), ["先写页面"]);
});

for (const [name, compat, requests] of [
  ["that is known to demand reasoning", { requiresReasoningContentOnAssistantMessages: true }, 4],
  ["whose refusal shows that it demands reasoning", {}, 5],
] as const) {
  test(`tool calls survive a switch to a model ${name}`, async (t) => {
    const replies = [THINKS_AND_WRITES, says("好"), says("换好了"), says("还在")];
    const project = await setUp(t, replies, STRICT);
    const first = await project.open();
    await first.turn("做网页");
    const second = await project.reopen(first, { model: { id: "double-other", compat } });
    await second.turn("换个模型");
    await second.turn("还在吗");

    assert.deepEqual(second.said, [
      "user: 换个模型",
      "assistant: 换好了",
      "user: 还在吗",
      "assistant: 还在",
    ]);
    assert.equal((await project.lastRequest()).model, "double-other");
    assert.equal((await project.double.requests()).length, requests);
  });
}

test("a conversation moves from one API to the other and back", async (t) => {
  const replies = [THINKS_AND_WRITES, says("一"), THINKS_AND_WRITES, says("二"), says("三")];
  const project = await setUp(t, replies, STRICT);
  const first = await project.open();
  await first.turn("一");
  const second = await project.reopen(first, { model: { api: "anthropic-messages" } });
  await second.turn("二");
  const third = await project.reopen(second);
  await third.turn("三");

  assert.deepEqual([second.said.at(-1), third.said.at(-1)], ["assistant: 二", "assistant: 三"]);
});

for (const api of APIS) {
  test(`${api}: an overflow reported in Chinese compacts and asks again`, async (t) => {
    const project = await setUp(t, [
      ...SUMMARIES,
      says("甲答"),
      says("乙答"),
      OVERFLOW,
      says("丙答"),
    ]);
    const channel = await project.open({ model: { api } });
    await channel.turn("甲问");
    await channel.turn("乙问");

    assert.deepEqual(await channel.turn("丙问"), DONE);
    assert.equal(channel.all("compacting").length, 1);
    assert.equal(channel.said.at(-1), "assistant: 丙答");
    const sent = (await project.lastSent()).join();
    assert.match(sent, /摘要.*丙问/s);
    assert.doesNotMatch(sent, /甲问/);
  });

  for (const [name, apiKey] of [
    ["that the provider echoes", "sk-wrong-0123456789"],
    ["that no header can hold", "sk-wrong-\n0123456789"],
  ]) {
    test(`${api}: a key ${name} is in no event, log or history`, async (t) => {
      const project = await setUp(t, []);
      const channel = await project.open({ model: { api, apiKey } });
      await channel.turn("你好");

      assert.equal(channel.lastAnswer?.stopReason, "error");
      assert.doesNotMatch(sharedServer().output + project.history, /sk-wrong|0123456789/);
    });
  }
}

test("a nearly full window compacts before the provider refuses", async (t) => {
  const long = { steps: [{ text: "长".repeat(3000) }], usage: { input: 7000, output: 500 } };
  const project = await setUp(t, [...SUMMARIES, says("甲答"), long]);
  const channel = await project.open({ model: { contextWindow: 8192 } });
  await channel.turn("甲问");

  assert.deepEqual(await channel.turn("乙问"), DONE);
  assert.deepEqual(channel.all("compacted"), [{ type: "compacted", error: null }]);
});

test("a small window still leaves room for an answer", async (t) => {
  const project = await setUp(t, [says("好")]);
  const compat = { maxTokensField: "max_tokens" };
  await (await project.open({ model: { contextWindow: 4096, maxTokens: 1024, compat } })).turn(
    "你好",
  );

  assert.equal((await project.lastRequest()).max_tokens, 1024);
});

/** The host words its message from `errorMessage`, so the shape of that is part of the contract. */
function check(reply: Reply, outcome: "retry" | "settled", errorMessage: RegExp): void {
  test(`${JSON.stringify(reply.error ?? reply.steps)} leads to ${outcome}`, async (t) => {
    const channel = await (await setUp(t, [reply])).open();
    channel.prompt("你好");

    assert.equal((await channel.next("retry", "settled")).type, outcome);
    assert.match(channel.lastAnswer?.errorMessage ?? "", errorMessage);
    channel.send({ type: "close" });
  });
}

check(fails(429, "余额不足或无可用资源包,请充值。"), "settled", /^insufficient_quota: 429/);
check(fails(402, "Insufficient Balance"), "settled", /^insufficient_quota: 402/);
check(fails(401, `Bad key ${KEY}`), "settled", /^401.*Bad key \*\*\*/);
check(fails(404, "No such model"), "settled", /^404/);
check(fails(429, "每分钟输入 tokens 数超过限制"), "retry", /^429/);
check(fails(500, "boom"), "retry", /^500/);
check({ steps: [{ text: "半" }, { cut: true }] }, "retry", /^terminated/);

test("a retry sends the same request again", async (t) => {
  const project = await setUp(t, [{ steps: [{ text: "半" }, { cut: true }] }, says("好")]);
  const channel = await project.open();

  assert.deepEqual(await channel.turn("你好"), DONE);
  assert.deepEqual(channel.all("retry"), [
    { type: "retry", attempt: 1, maxAttempts: 3, delayMs: 2000 },
  ]);
  assert.equal(channel.said.at(-1), "assistant: 好");
  assert.deepEqual(await project.lastSent(), ["user: 你好"]);
});
