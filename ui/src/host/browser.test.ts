import { beforeEach, expect, test, vi } from "vitest";
import { browserTransport, takeToken } from "./browser";
import type { Frame } from "./transport";

let sockets: FakeSocket[] = [];

class FakeSocket {
  static OPEN = 1;
  readyState = 0;
  sent: unknown[] = [];
  protocols: string[];
  onopen?: () => void;
  onmessage?: (message: { data: string }) => void;
  onclose?: (event: { code: number }) => void;

  constructor(_url: string, protocols: string[]) {
    this.protocols = protocols;
    sockets.push(this);
  }
  send(text: string): void {
    this.sent.push(JSON.parse(text));
  }
  open(): void {
    this.readyState = 1;
    this.onopen?.();
  }
  receive(id: number, frame: Frame): void {
    this.onmessage?.({ data: JSON.stringify({ id, frame }) });
  }
  drop(): void {
    this.readyState = 3;
    this.onclose?.({ code: 1006 });
  }
}

beforeEach(() => {
  sockets = [];
  vi.stubGlobal("WebSocket", FakeSocket);
});

test("the token leaves the address bar and survives a reload", () => {
  history.replaceState(null, "", "/?token=secret#/code");
  expect(takeToken()).toBe("secret");
  expect(location.search + location.hash).toBe("#/code");
  expect(takeToken()).toBe("secret");
});

test("a call posts its parameters with the token", async () => {
  const fetch = vi.fn(async () => Response.json({ ok: true }));
  vi.stubGlobal("fetch", fetch);
  expect(await browserTransport("secret").call("app.info", null)).toEqual({ ok: true });
  expect(fetch).toHaveBeenCalledExactlyOnceWith("/bridge/call/app.info", {
    method: "POST",
    headers: { authorization: "Bearer secret", "content-type": "application/json" },
    body: "null",
  });
});

test("bytes travel raw, with Chinese parameters in a header", async () => {
  const fetch = vi.fn(async () => Response.json("好"));
  vi.stubGlobal("fetch", fetch);
  const transport = browserTransport("secret");
  const bytes = new Uint8Array([0, 255]).buffer;
  expect(await transport.upload("a", "猫", bytes)).toBe("好");
  expect(fetch).toHaveBeenCalledExactlyOnceWith("/bridge/upload/a", {
    method: "POST",
    headers: { authorization: "Bearer secret", "x-params": "%22%E7%8C%AB%22" },
    body: bytes,
  });
  expect(new TextDecoder().decode(await transport.download("b", null))).toBe('"好"');
});

const refusal = { code: "invalid", message: "请填写名称。", detail: null };

test.each([
  ["a refusal", async () => Response.json(refusal, { status: 400 }), refusal],
  ["no answer", () => Promise.reject(new TypeError("Failed to fetch")), { code: "unreachable" }],
  ["a web page", async () => new Response("<html>", { status: 502 }), { code: "unreachable" }],
])("a request that meets %s rejects with a host error", async (_name, fetch, expected) => {
  vi.stubGlobal("fetch", fetch);
  const { call, upload, download } = browserTransport("secret");
  await expect(call("a", null)).rejects.toMatchObject(expected);
  await expect(upload("a", null, new ArrayBuffer(1))).rejects.toMatchObject(expected);
  await expect(download("a", null)).rejects.toMatchObject(expected);
});

test("streams share one socket and hear only their own frames", () => {
  const transport = browserTransport("secret");
  const heard: [string, Frame][] = [];
  const cancel = transport.subscribe("a", null, (frame) => heard.push(["a", frame]));
  transport.subscribe("b", { id: "x" }, (frame) => heard.push(["b", frame]));
  const [socket] = sockets;
  socket?.open();
  socket?.receive(1, { event: "one" });
  cancel();
  socket?.receive(1, { event: "late" });
  socket?.receive(2, { end: null });

  expect(sockets.map((each) => each.protocols)).toEqual([["makelore", "secret"]]);
  expect(socket?.sent).toEqual([
    { type: "subscribe", id: 1, name: "a", params: null },
    { type: "subscribe", id: 2, name: "b", params: { id: "x" } },
    { type: "unsubscribe", id: 1 },
  ]);
  expect(heard).toEqual([
    ["a", { event: "one" }],
    ["b", { end: null }],
  ]);
});

test("a closed socket ends its streams, and the next stream opens another", () => {
  const transport = browserTransport("secret");
  const heard: Frame[] = [];
  transport.subscribe("a", null, (frame) => heard.push(frame));
  sockets[0]?.drop();
  expect(heard).toMatchObject([{ end: { code: "unreachable" } }]);

  transport.subscribe("b", null, () => {});
  sockets[1]?.open();
  expect(sockets[1]?.sent).toEqual([{ type: "subscribe", id: 1, name: "b", params: null }]);
});
