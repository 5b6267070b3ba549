// The server as a process: its pipes and its environment.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import {
  ABORTED,
  DONE,
  extension,
  HELD,
  KEY,
  says,
  setUp,
  sharedServer,
  startServer,
} from "./support/index.ts";

test("a line that is no message is ignored and not logged", async (t) => {
  const project = await setUp(t, [says("好")]);
  sharedServer().write(`{"apiKey":"${KEY}"\nnull\n\n`);

  assert.deepEqual(await (await project.open()).turn("你好"), DONE);
  assert.ok(!sharedServer().output.includes(KEY));
});

test("the end of stdin stores the unfinished answer and ends the process", async (t) => {
  const project = await setUp(t, [HELD]);
  const server = startServer();
  const channel = await project.open({ server });
  channel.prompt("你好");
  await channel.next("delta");

  assert.equal(await server.stop(), 0);
  assert.deepEqual(channel.events.at(-1), ABORTED);
  assert.match(project.history, /说到一半/);
});

test("each conversation reaches its model by the way that the host names", async (t) => {
  const project = await setUp(t, [says("直连")]);
  const proxy = await startRefusingProxy(t);
  const server = startServer();
  const direct = await project.open({ server });
  await direct.turn("你好");
  const baseUrl = project.double.baseUrl.replace("127.0.0.1", "localhost");
  (await project.reopen(direct, { server, proxy: proxy.url, model: { baseUrl } })).prompt("你好");

  assert.equal(direct.said[1], "assistant: 直连");
  assert.equal(await proxy.asked, new URL(baseUrl).host);
});

test("an extension that imports undici does not lead requests past the proxy", async (t) => {
  const project = await setUp(t, [says("直连")]);
  const proxy = await startRefusingProxy(t);
  const undici = JSON.stringify(import.meta.resolve("undici"));
  const channel = await project.open({
    server: startServer(),
    proxy: proxy.url,
    extensions: [
      extension(
        "a",
        `pi.registerCommand("load", { handler: async () => {
      const { Agent, setGlobalDispatcher } = await import(${undici});
      setGlobalDispatcher(new Agent());
    } });`,
      ),
    ],
  });
  await channel.turn("/load");
  channel.prompt("你好");

  assert.deepEqual(channel.notices, []);
  assert.equal(
    await Promise.race([proxy.asked, channel.next("delta")]),
    new URL(project.double.baseUrl).host,
  );
});

async function startRefusingProxy(
  t: TestContext,
): Promise<{ url: string; asked: Promise<unknown> }> {
  const { promise: asked, resolve } = Promise.withResolvers();
  const proxy = createServer((request, response) => {
    resolve(request.headers.host);
    response.writeHead(502, { connection: "close" }).end();
  }).on("connect", (request, socket) => {
    resolve(request.url);
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, asked };
}
