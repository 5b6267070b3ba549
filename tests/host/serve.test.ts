// Who may use the bridge of `makelore-cli serve`, and what a login opens and closes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { outcomeOf } from "../e2e/support/processes.ts";
import { App, CREDENTIALS, sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import { lineOf } from "./support/timeline.ts";

const shared = await sharedApp();
const { origin, token } = shared.bridge;
const { port } = new URL(origin);

const SIGNED_OUT = {
  code: "signedOut",
  message: "还没有登录，或登录已经过期。请重新登录。",
  detail: null,
};

async function statusOf(method: string, path: string, headers: Record<string, string>) {
  const sent = request(origin + path, { method, headers, agent: false });
  sent.end(method === "POST" ? "null" : undefined);
  const [response] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  response.socket.destroy();
  return response.statusCode;
}

/** Sends a call and a subscription to the host's own socket. */
function check(name: string, offered: string, headers: object, isAdmitted: boolean): void {
  test(`${isAdmitted ? "admits" : "refuses"} ${name}`, async () => {
    const call = await statusOf("POST", "/bridge/call/app.info", {
      "content-type": "application/json",
      ...(offered && { authorization: `Bearer ${offered}` }),
      ...headers,
    });
    const streams = await statusOf("GET", "/bridge/streams", {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": btoa("sixteen letters!"),
      "sec-websocket-protocol": offered ? `makelore, ${offered}` : "makelore",
      ...headers,
    });
    assert.deepEqual([call, streams], isAdmitted ? [200, 101] : [403, 403]);
  });
}

check("its own page", token, { origin }, true);
check("localhost", token, { host: `localhost:${port}`, origin: `http://localhost:${port}` }, true);
check("no token", "", {}, false);
check("a wrong token", "0".repeat(token.length), {}, false);
check("the start of the token", token.slice(0, -1), {}, false);
check("a foreign host", token, { host: `school.invalid:${port}` }, false);
check("a foreign origin", token, { origin: "http://school.invalid" }, false);
check("another port's origin", token, { origin: `${origin}0` }, false);
check("an opaque origin", token, { origin: "null" }, false);

async function checkWillNotStart(args: string[], problem: string): Promise<void> {
  const outcome = await outcomeOf(shared.start(["serve", ...args]));
  assert.deepEqual(outcome, { code: 1, stdout: "", stderr: `${problem}\n` });
}

// An address reserved for documentation: no computer has it, so even a broken guard opens nothing.
test("listens on loopback only", () =>
  checkWillNotStart(["--listen=192.0.2.1:0"], "为了安全，只能监听本机地址。请改用 127.0.0.1。"));

test("one host at a time uses a data folder", () =>
  checkWillNotStart([], "Makelore 已经在运行了。请切换到已经打开的窗口，或先退出它。"));

test("before a login only the launcher works, and only one first account is made", async () => {
  await using app = new App();
  await app.serve();
  const { bridge } = app;
  const { system, ...info } = await bridge.call("app.info", null);
  assert.deepEqual(info, {
    version: "2.0.0",
    dialogs: false,
    packaged: false,
  });
  assert.match(system, /\w/);
  assert.deepEqual(await app.session(), { state: "signedOut", notice: null });
  assert.deepEqual(await refusalOf(app.createProject()), SIGNED_OUT);
  assert.deepEqual(await bridge.subscribe("models.accounts", null).ended(), SIGNED_OUT);

  const names = ["小明", "小红", "小刚"];
  const outcomes = await Promise.allSettled(
    names.map((username) => bridge.call("account.createFirst", { ...CREDENTIALS, username })),
  );
  const session = await app.signedIn();
  assert.ok(session.user.permissions.includes("server.manage"));
  assert.deepEqual(
    names.filter((_, index) => outcomes[index]?.status === "fulfilled"),
    [session.user.username],
  );
  assert.equal((await bridge.call("account.server", null)).needsFirstAccount, false);
  assert.deepEqual(await refusalOf(bridge.call("account.createFirst", CREDENTIALS)), {
    code: "conflict",
    message: "这里已经有管理员账号了。请直接登录。",
    detail: null,
  });
});

test("a logout ends streams and runs, and keeps what was said", async () => {
  await using app = new App();
  await app.open();
  const chat = await app.chat();
  const projects = app.bridge.subscribe("projects.list", null);
  await chat.beginStalled("你好");
  const servers = app.agentServers();
  assert.equal(servers.length, 1);

  await app.bridge.call("account.logout", null);
  assert.deepEqual([await chat.feed.ended(), await projects.ended()], [SIGNED_OUT, SIGNED_OUT]);
  assert.deepEqual(await refusalOf(chat.send("还在吗")), SIGNED_OUT);
  await expectEnded(servers);

  await app.bridge.call("account.login", CREDENTIALS);
  assert.deepEqual((await chat.reopen()).nodes.map(lineOf), [
    "user: 你好",
    "text (stopped): 想一想",
    "notice (stopped): 已中止。",
  ]);
});
