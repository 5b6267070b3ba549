// Prompts, tool calls, aborts and steering.

import assert from "node:assert/strict";
import { test } from "node:test";
import { partsOf } from "../../../tests/doubles/model/index.ts";
import {
  ABORTED,
  APIS,
  DONE,
  fails,
  HELD,
  input,
  KEY,
  SYSTEM_PROMPT,
  says,
  setUp,
  WRITE,
  WRITE_ARGS,
} from "./support/index.ts";

for (const api of APIS) {
  test(`${api}: a turn streams reasoning, text and a tool call`, async (t) => {
    const steps = [{ reasoning: "先写页面", chunk: 2 }, { text: "这就写", chunk: 2 }, WRITE];
    const project = await setUp(t, [{ steps }, says("做好了")]);
    const channel = await project.open({ model: { api } });

    assert.deepEqual(await channel.turn("做一个贪吃蛇网页"), DONE);
    assert.deepEqual(
      channel.events.map(({ type }) => type).filter((type) => type !== "delta"),
      ["opened", "accepted", "entry", "entry", "toolCall", "entry", "entry", "settled"],
    );
    const deltas = channel.all("delta").map(({ index, kind, text }) => [index, kind, text]);
    assert.deepEqual(deltas, [
      [0, "thinking", "先写"],
      [0, "thinking", "页面"],
      [1, "text", "这就"],
      [1, "text", "写"],
      [2, "tool", ""],
      [2, "tool", '{"path":"index.html","co'],
      [2, "tool", 'ntent":"<h1>贪吃蛇</h1>\\n"}'],
      [0, "text", "做好了"],
    ]);
    assert.deepEqual(
      channel.all("toolCall").map((call) => [call.name, call.arguments]),
      [["write", WRITE_ARGS]],
    );
    assert.deepEqual(channel.said, [
      "user: 做一个贪吃蛇网页",
      "assistant: 这就写",
      "toolResult: written",
      "assistant: 做好了",
    ]);
    const request = JSON.stringify(await project.lastRequest());
    for (const text of [SYSTEM_PROMPT, "先写页面", "written"]) assert.ok(request.includes(text));
  });

  test(`${api}: a server without a key is sent none`, async (t) => {
    const project = await setUp(t, [says("好")], { keys: undefined });
    const channel = await project.open({ model: { api, apiKey: null } });

    assert.deepEqual(await channel.turn("你好"), DONE);
    assert.deepEqual(await project.keysSent(), [null]);
  });

  test(`${api}: an abort during a tool call skips the rest, and the next turn works`, async (t) => {
    const project = await setUp(t, [{ steps: [WRITE, WRITE] }, says("继续了")]);
    const channel = await project.open({ model: { api } });
    channel.prompt("写两个文件");
    const { callId } = await channel.next("toolCall");
    channel.send({ type: "abort" });
    assert.deepEqual(await channel.next("settled"), ABORTED);
    channel.answer(callId);

    assert.deepEqual(await channel.turn("继续"), DONE);
    assert.equal(channel.all("toolCall").length, 1);
    assert.deepEqual(channel.said.slice(2), [
      "toolResult: Operation aborted",
      "toolResult: Operation aborted",
      "assistant: ",
      "user: 继续",
      "assistant: 继续了",
    ]);
  });
}

test("tool calls reach the host one at a time, without their details reaching the model", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE, WRITE] }, says("好")]);
  const channel = await project.open();
  channel.prompt("写两个文件");
  const { callId } = await channel.next("toolCall");
  const details = { patch: "host only" };
  channel.send({ type: "toolResult", callId, text: "refused", isError: true, details });
  await channel.finish();

  const order = channel.events.map(({ type }) => type);
  assert.deepEqual(order.slice(order.indexOf("toolCall")).slice(0, 4), [
    "toolCall",
    "entry",
    "toolCall",
    "entry",
  ]);
  assert.partialDeepStrictEqual(channel.messages[2], { isError: true, details });
  assert.doesNotMatch(JSON.stringify(await project.lastRequest()), /host only/);
});

test("calls that break the schema, or name one of Pi's tools, never reach the host", async (t) => {
  const steps = [
    { tool: "write", args: { path: "a" } },
    { tool: "bash", args: { command: "true" } },
  ];
  const project = await setUp(t, [{ steps }, says("抱歉")]);
  const channel = await project.open();

  assert.deepEqual(await channel.turn("试试"), DONE);
  assert.deepEqual(channel.all("toolCall"), []);
  assert.partialDeepStrictEqual(channel.messages.slice(2, 4), [
    { isError: true },
    { isError: true },
  ]);
});

test("two channels overlap, each with its own key", async (t) => {
  const first = await setUp(t, [HELD, says("乙答"), says("甲再答")], { keys: [KEY, "sk-other"] });
  const a = await first.open();
  const b = await first.open({
    historyFile: `${first.historyFile}.b`,
    model: { apiKey: "sk-other" },
  });
  a.prompt("甲问");
  await a.next("delta");
  assert.deepEqual(await b.turn("乙问"), DONE);
  first.double.release("held");
  await a.finish();
  await a.turn("甲再问");

  assert.deepEqual(await first.keysSent(), [KEY, "sk-other", KEY]);
  assert.deepEqual(await first.lastSent(), ["user: 甲问", "assistant: 说到一半", "user: 甲再问"]);
  assert.deepEqual(b.said, ["user: 乙问", "assistant: 乙答"]);
});

test("an abort in the same tick as the prompt stops it and keeps the message", async (t) => {
  const project = await setUp(t, [{ ...says("第二答"), when: "第二问" }]);
  const channel = await project.open();
  channel.send({ type: "prompt", message: input("第一问") }, { type: "abort" });

  assert.deepEqual(await channel.finish(), ABORTED);
  assert.equal(channel.said[0], "user: 第一问");
  assert.deepEqual(await channel.turn("第二问"), DONE);
  assert.equal((await project.double.requests()).length, 1);
});

test("an abort while streaming keeps what was said", async (t) => {
  const channel = await (await setUp(t, [HELD])).open();
  channel.prompt("你好");
  await channel.next("delta");
  channel.send({ type: "abort" });

  assert.deepEqual(await channel.finish(), ABORTED);
  assert.deepEqual(channel.said, ["user: 你好", "assistant: 说到一半"]);
  assert.equal(channel.lastAnswer?.stopReason, "aborted");
});

test("steering enters once after the tool call, and a withdrawn message never", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE] }, { steps: [WRITE] }, says("好")]);
  const channel = await project.open();
  const [kept, withdrawn] = [input("改成蓝色"), input("算了")];
  channel.prompt("做网页");
  const first = await channel.next("toolCall");
  channel.send({ type: "steer", messages: [kept, withdrawn] }, { type: "steer", messages: [kept] });
  channel.answer(first.callId);
  const second = await channel.next("toolCall");
  // The host may repeat a message whose entry it has not read yet.
  channel.send({ type: "steer", messages: [kept] });
  channel.answer(second.callId);

  assert.deepEqual(await channel.finish(), DONE);
  assert.deepEqual(await project.lastSent(), [
    "user: 做网页",
    "assistant: ",
    "tool: written",
    "user: 改成蓝色",
    "assistant: ",
    "tool: written",
  ]);
  assert.partialDeepStrictEqual(channel.messages[3], { makelore: { id: kept.id, steers: true } });
});

test("steering is dropped by an abort and ignored when idle", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE] }, says("好")]);
  const channel = await project.open();
  channel.prompt("做网页");
  await channel.next("toolCall");
  channel.send({ type: "steer", messages: [input("运行中")] }, { type: "abort" });
  await channel.finish();
  channel.send({ type: "steer", messages: [input("空闲时")] });
  await channel.turn("继续");

  const asked = channel.said.filter((line) => line.startsWith("user"));
  assert.deepEqual(asked, ["user: 做网页", "user: 继续"]);
});

test("every prompt settles exactly once, however it ends", async (t) => {
  const project = await setUp(t, [says("好"), fails(400, "no"), fails(500, "busy"), HELD]);
  const channel = await project.open();
  channel.send(
    { type: "prompt", message: input("成功") },
    { type: "prompt", message: input("被拒") },
  );
  await channel.finish();
  await channel.finish();
  channel.prompt("等待重试时停止");
  await channel.next("retry");
  channel.send({ type: "abort" }, { type: "abort" });
  await channel.finish();
  channel.prompt("回答时关闭");
  await channel.next("delta");
  await project.reopen(channel);
  await channel.finish();
  await channel.turn("关闭之后");

  assert.equal(channel.all("accepted").length, 5);
  assert.deepEqual(channel.all("settled"), [
    DONE,
    DONE,
    ABORTED,
    ABORTED,
    { ...DONE, error: "The channel is not open." },
  ]);
});

test("U+2028 passes through a prompt, a reply, a tool call and the history", async (t) => {
  const text = "甲\u2028乙\u2029丙";
  const steps = [{ text }, { tool: "write", args: { path: "a", content: text } }];
  const project = await setUp(t, [{ steps }, says("好"), says("好")]);
  const channel = await project.open();
  assert.deepEqual(await channel.turn(text), DONE);
  await (await project.reopen(channel)).turn("再来");

  assert.deepEqual(channel.all("toolCall")[0]?.arguments, { path: "a", content: text });
  assert.deepEqual((await project.lastSent()).slice(0, 2), [`user: ${text}`, `assistant: ${text}`]);
});

test("half a surrogate pair is replaced, since the host would refuse the line", async (t) => {
  const channel = await (await setUp(t, [says("半\ud83d")])).open();
  await channel.turn("你好");

  assert.equal(channel.said[1], "assistant: 半\ufffd");
});

test("a slash at the start is text, not a command", async (t) => {
  const project = await setUp(t, [says("好")]);
  await (await project.open()).turn("/compact");

  const [, asked] = (await project.lastRequest()).messages;
  assert.deepEqual(asked && partsOf(asked), [{ type: "text", text: "/compact" }]);
});
