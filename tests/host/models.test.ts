// Model accounts: what people paste into them, and what is then sent.

import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test } from "node:test";
import type { ModelDoubleOptions } from "../doubles/model/index.ts";
import { connectionTo, sharedApp } from "./support/app.ts";
import { type ErrorCode, refusalOf, type ThinkingLevel } from "./support/bridge.ts";
import { API_KEY, MODEL_ID, say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

/** `HOST` in `typed` stands for the double's address and port. */
async function paste(typed: string, apiKey: string, options: ModelDoubleOptions) {
  const model = await app.startModel({ keys: [API_KEY], ...options });
  const connection = connectionTo(typed.replace("HOST", new URL(model.origin).host), { apiKey });
  model.script([say("你好")]);
  return { model, connection };
}

function checkWorks(typed: string, options: ModelDoubleOptions = {}, key = API_KEY): void {
  test(`${JSON.stringify(typed)} works with the key ${JSON.stringify(key)}`, async () => {
    const { model, connection } = await paste(typed, key, options);
    const { baseUrl } = model;
    // Saved first, since people save without testing too.
    const chat = await app.chat({ model, connection });
    assert.deepEqual(await bridge.call("models.test", { connection, modelId: MODEL_ID }), {
      baseUrl,
      url: `${baseUrl}/chat/completions`,
      chatted: true,
    });
    assert.deepEqual(await chat.turn("你好", say("在")), ["text: 在"]);
  });
}

checkWorks("HOST");
checkWorks("http://HOST", { basePath: "/", homePage: true });
checkWorks("http://HOST/v1/");
checkWorks("http://HOST/v1/chat/completions");
checkWorks("http://HOST/api/paas/v4", { basePath: "/api/paas/v4" });
checkWorks("http://HOST/llm", { basePath: "/llm/v1", homePage: true });
checkWorks("  http://HOST/v1 　");
checkWorks("http://HOST/v1", {}, `${API_KEY}\r\n`);

interface Mistake extends ModelDoubleOptions {
  path?: string;
  key?: string;
}

function checkFails(mistake: Mistake, code: ErrorCode, message: string): void {
  test(`${JSON.stringify(mistake)} is explained, with the URL that was called`, async () => {
    const { path = "/v1", key = API_KEY, ...options } = mistake;
    const { model, connection } = await paste(`http://HOST${path}`, key, options);
    const error = await refusalOf(bridge.call("models.test", { connection, modelId: MODEL_ID }));
    assert.deepEqual(
      [error.code, error.message, error.detail?.includes(key)],
      [code, `${message}\n请求地址：${model.origin}${path}/chat/completions`, false],
    );
  });
}

checkFails(
  { path: "/v2", homePage: true },
  "modelAddress",
  "这个地址返回的是网页或其他内容，不是模型接口。请对照服务商的文档检查接口地址。",
);
checkFails(
  { path: "/v2" },
  "modelAddress",
  "这个地址上没有模型接口。请对照服务商的文档检查接口地址。",
);
checkFails(
  { key: "4b1e.NotTheRightKey" },
  "modelKey",
  "API 密钥不对或已经失效。请重新复制密钥并填入，然后再试。",
);
checkFails(
  { models: ["other"] },
  "modelUnknown",
  "服务商那里没有这个模型，或者账号还没有开通它。请检查模型 ID，或换一个模型。",
);

test("a service that cannot be reached is explained", async (t) => {
  const server = createServer((socket) => socket.resetAndDestroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const { code, message } = await refusalOf(bridge.call("models.list", connectionTo(baseUrl)));
  assert.deepEqual(
    [code, message],
    [
      "modelAddress",
      `连不上模型服务。请检查接口地址、网络和代理；如果是本地模型，请先启动它。\n请求地址：${baseUrl}/models`,
    ],
  );
});

test("models are listed in order, with the saved key", async () => {
  const { model, connection } = await paste("HOST", API_KEY, { models: ["b", "a", "b"] });
  await app.addModel(model, { connection });
  assert.deepEqual(await bridge.call("models.list", { ...connection, apiKey: null }), {
    baseUrl: model.baseUrl,
    url: `${model.baseUrl}/models`,
    models: ["a", "b"],
  });
});

test("a saved key goes to no other service than the one it was typed for", async () => {
  const { model, connection } = await paste("HOST", API_KEY, {});
  await app.addModel(model, { connection });
  const other = await app.startModel();
  const moved = { ...connection, baseUrl: other.baseUrl, apiKey: null };
  const { code } = await refusalOf(bridge.call("models.list", moved));
  assert.deepEqual([code, await other.requests()], ["modelKey", []]);
});

test("Anthropic is tested, listed and asked in its own dialect", async () => {
  const { model, connection } = await paste("http://HOST/v1", API_KEY, {});
  connection.provider = "anthropic";
  await bridge.call("models.test", { connection, modelId: MODEL_ID });
  assert.deepEqual((await bridge.call("models.list", connection)).models, [MODEL_ID]);
  const chat = await app.chat({ model, connection });
  assert.deepEqual(await chat.turn("写吧", use(write("a.txt", "a")), say("好了")), [
    "write a.txt: 已写入 a.txt（1 行）。",
    "text: 好了",
  ]);
  assert.deepEqual(
    (await model.requests()).map(({ path, key }) => [path, key]),
    ["messages", "models", "messages", "messages"].map((route) => [`/v1/${route}`, API_KEY]),
  );
});

function checkThinking(modelId: string, thinkingLevel: ThinkingLevel, fields: object): void {
  test(`${modelId} is asked for thinking level ${thinkingLevel}`, async () => {
    const model = await app.startModel({ models: [modelId] });
    await (await app.chat({ model, modelId, thinkingLevel })).turn("你好", say("在"));
    const [request] = await model.requests(1);
    const sent = Object.entries(request?.body ?? {}).filter(([name]) => /think|reason/.test(name));
    assert.deepEqual(Object.fromEntries(sent), fields);
  });
}

checkThinking("qwen3.6-plus", "off", { enable_thinking: false });
checkThinking("qwen3.6-plus", "medium", { enable_thinking: true });
checkThinking("qwen3.8-max", "low", { enable_thinking: true, reasoning_effort: "low" });
checkThinking("qwen3.8-max", "high", { enable_thinking: true, reasoning_effort: "xhigh" });
checkThinking("qwen3.8-max", "off", { enable_thinking: true, reasoning_effort: "medium" });
checkThinking("deepseek-flash", "off", { thinking: { type: "disabled" } });
checkThinking("deepseek-flash", "max", { thinking: { type: "enabled" }, reasoning_effort: "max" });
checkThinking("our-own-model", "high", {});

test("nothing stands in for a removed account, until another model is chosen", async () => {
  const chat = await app.chat();
  await chat.turn("一", say("1"));
  const other = await app.addModel(chat.model);
  await bridge.call("models.remove", { accountId: chat.agent.model?.accountId ?? "" });
  assert.deepEqual(await refusalOf(chat.send("二")), {
    code: "modelNotSet",
    message: "这个对话的模型还没有配置，或者已被移除。请先选择一个模型。",
    detail: null,
  });
  await bridge.call("conversations.setModel", { ...chat.at, model: other });
  assert.deepEqual(await chat.turn("二", say("2")), ["text: 2"]);
});

test("余额不足 stops at once, although its status asks for a retry", async () => {
  const chat = await app.chat();
  const body = { error: { code: "1113", message: "余额不足或无可用资源包,请充值。" } };
  assert.deepEqual(await chat.turn("你好", { error: { status: 429, body } }, say("不该重试")), [
    "error modelBalance: 模型账号的余额或额度不足。请到服务商那里充值，或换一个模型账号。",
  ]);
});
