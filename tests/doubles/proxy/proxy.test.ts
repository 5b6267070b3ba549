import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Loopback } from "../loopback.ts";
import { type ProxiedRequest, startProxyDouble } from "./index.ts";

const site = await Loopback.listen(createServer((_, response) => response.end("你好")));
const proxy = await startProxyDouble({ username: "小明", password: "p@ss:word" });
proxy.route("school.test", site.origin);
after(() => Promise.all([site.close(), proxy.close()]));

function check(host: string, password: string, outcome: ProxiedRequest["outcome"]): void {
  const status = { passed: 200, unauthorized: 407, unknown: 502 }[outcome];
  const target = `${host}:${site.port}`;
  const login = Buffer.from(`小明:${password}`).toString("base64");
  const headers = `host: ${target}\r\nproxy-authorization: Basic ${login}\r\nconnection: close\r\n\r\n`;

  for (const method of ["GET", "CONNECT"]) {
    test(`${method} ${host} with ${password} is ${outcome}`, async () => {
      const isTunnel = method === "CONNECT";
      const socket = connect(Number(new URL(proxy.url).port), "127.0.0.1");
      await once(socket, "connect");
      socket.write(`${method} ${isTunnel ? target : `http://${target}/a`} HTTP/1.1\r\n${headers}`);
      if (isTunnel) socket.write(`GET /a HTTP/1.1\r\n${headers}`);
      const answer = await text(socket);
      assert.deepEqual(
        [Number(answer.split(" ")[1]), answer.includes("你好"), proxy.takeRequests()],
        [status, status === 200, [{ method, host, path: isTunnel ? "" : "/a", outcome }]],
      );
      if (status === 200) assert.ok(proxy.traffic().endsWith("你好"));
    });
  }
}

check("school.test", "p@ss:word", "passed");
check("school.test", "wrong", "unauthorized");
check("other.test", "p@ss:word", "unknown");
check("127.0.0.1", "p@ss:word", "unknown");
