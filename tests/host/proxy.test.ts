// A system proxy carries every call but those to this computer.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, beforeEach, test } from "node:test";
import { connectionTo, sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import { MODEL_ID, say } from "./support/replies.ts";

const REMOTE = "http://models.invalid/v1";

/** The hosts that the proxy was asked for. It answers 502 and forwards nothing. */
let asked: string[] = [];
const proxy = createServer((request, response) => {
  proxy.emit("asked", new URL(request.url ?? "").hostname);
  response.writeHead(502).end();
})
  .on("connect", (request, socket) => {
    proxy.emit("asked", new URL(`http://${request.url}`).hostname);
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  })
  .on("asked", (host: string) => asked.push(host));
await once(proxy.listen(0, "127.0.0.1"), "listening");

// Signing in has already gone over loopback, to Works Square.
const app = await sharedApp({
  HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
});
after(() => proxy.close());
beforeEach(() => {
  asked = [];
});

for (const host of ["127.0.0.1", "localhost"]) {
  test(`a model at ${host} is reached directly`, async () => {
    const model = await app.startModel();
    const connection = connectionTo(model.baseUrl.replace("127.0.0.1", host));
    await app.bridge.call("models.list", connection);
    const chat = await app.chat({ model, connection });
    assert.deepEqual([await chat.turn("你好", say("在")), asked], [["text: 在"], []]);
  });
}

test("测试连接 goes through the proxy", async () => {
  const connection = connectionTo(REMOTE);
  const error = await refusalOf(app.bridge.call("models.test", { connection, modelId: MODEL_ID }));
  assert.deepEqual([error.code, asked], ["modelBusy", ["models.invalid"]]);
});

test("a turn goes through the proxy", async () => {
  const chat = await app.chat({ connection: { baseUrl: REMOTE } });
  const id = await chat.send("你好");
  await chat.until(({ nodes }) => nodes.length > 1);
  await chat.abort();
  await chat.linesAfter(id);
  assert.deepEqual(new Set(asked), new Set(["models.invalid"]));
});
