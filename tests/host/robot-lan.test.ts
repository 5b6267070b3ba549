// The embedded server's listener for robots, and the address that they are told.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { test } from "node:test";
import { Robot } from "../doubles/robot/index.ts";
import { addUser } from "../e2e/support/school.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, type RobotAddress } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { SETTINGS } from "./support/robot.ts";

let networks = 0;

/** A loopback address of its own, so that no other test's host takes a port that this one frees. */
function moveToNewNetwork(app: App): string {
  const ip = `127.${((process.pid >> 8) % 255) + 1}.${process.pid % 256}.${++networks}`;
  app.computer.setEnv({ MAKELORE_LAN_ADDRESS: ip });
  return ip;
}

const addressOf = (app: App) => app.bridge.call("robot.address", null);
const listen = (app: App, on: boolean) => app.bridge.call("robot.setListening", { on });

function urlIn({ otaUrl, isListening, problem }: RobotAddress): URL {
  assert.ok(isListening && otaUrl, JSON.stringify(problem));
  return new URL(otaUrl);
}

async function openListening(app: App): Promise<URL> {
  moveToNewNetwork(app);
  await app.open();
  return urlIn(await listen(app, true));
}

/** As another program would. Fails if the port is in use. */
async function take(host: string, port: number | string): Promise<Server> {
  const server = createServer((caller) => caller.destroy());
  await once(server.listen(Number(port), host), "listening");
  return server;
}

async function isFree({ hostname, port }: URL): Promise<boolean> {
  await using server = await take(hostname, port).catch(() => null);
  return server !== null;
}

async function bindRobot(app: App, url: URL): Promise<Robot> {
  const [robot, agentId] = [new Robot(url.href), randomUUID()];
  await app.bridge.call("robot.saveAgent", { agentId, settings: SETTINGS });
  await robot.activate((code) =>
    app.bridge.call("robot.bind", { deviceId: randomUUID(), agentId, code }),
  );
  return robot;
}

test("it opens only when asked, and serves robots and nothing else", async () => {
  await using app = new App();
  const ip = moveToNewNetwork(app);
  await app.open();
  const { isEmbedded, isListening, canListen } = await addressOf(app);
  assert.deepEqual([isEmbedded, isListening, canListen], [true, false, true]);

  const url = urlIn(await listen(app, true));
  assert.deepEqual([url.hostname, url.pathname], [ip, "/xiaozhi/ota/"]);
  using robot = await bindRobot(app, url);
  assert.equal((await robot.connect()).state, "idle");
  for (const path of ["/", "/healthz", "/console/", "/api/openapi.json", "/api/robot"]) {
    assert.equal((await fetch(url.origin + path)).status, 404, path);
  }
  assert.equal((await fetch(`${url.origin}/api/auth/login`, { method: "POST" })).status, 404);
});

test("it passes over a taken port, and keeps its own after a restart with nobody signed in", async () => {
  await using app = new App();
  const other = await take(moveToNewNetwork(app), 8601);
  await app.open();
  const url = urlIn(await listen(app, true).finally(() => other.close()));
  assert.notEqual(url.port, "8601");
  using robot = await bindRobot(app, url);

  await app.reboot();
  await eventually(() => robot.checkVersion().catch(String)).toBeUndefined();
});

test("its port, once taken by another program, is reported and not changed", async () => {
  await using app = new App();
  const url = await openListening(app);
  await app.host.stop();
  {
    await using _other = await take(url.hostname, url.port);
    await app.open();
    await eventually(async () => (await addressOf(app)).problem?.message).toContain(url.port);
    assert.equal((await addressOf(app)).isListening, false);
  }
  assert.equal(urlIn(await listen(app, true)).href, url.href);
});

test("switched off, it ends conversations, frees its port and stays off", async () => {
  await using app = new App();
  const url = await openListening(app);
  using robot = await bindRobot(app, url);
  const talk = await robot.connect();
  assert.equal((await listen(app, false)).isListening, false);
  await talk.closed();
  await eventually(() => isFree(url)).toBe(true);

  await app.restart();
  assert.equal((await addressOf(app)).isListening, false);
  assert.equal(urlIn(await listen(app, true)).href, url.href);
});

test("only the computer's owner switches it, and everyone may use it", async () => {
  await using app = new App();
  const url = await openListening(app);
  await addUser(app.computer, app.computer.serverDir, PUPIL);
  await app.signIn(PUPIL);
  for (const on of [true, false]) assert.equal(await codeOf(listen(app, on)), "forbidden");
  const address = await addressOf(app);
  assert.deepEqual([address.canListen, urlIn(address).href], [false, url.href]);
});

test("a changed address is a warning until it is accepted", async () => {
  await using app = new App();
  const before = await openListening(app);
  await bindRobot(app, before);
  assert.equal((await addressOf(app)).changedFrom, null);

  const ip = moveToNewNetwork(app);
  await app.restart();
  await eventually(async () => (await addressOf(app)).isListening).toBe(true);
  const address = await addressOf(app);
  assert.deepEqual(
    [address.changedFrom, urlIn(address).host],
    [before.href, `${ip}:${before.port}`],
  );
  assert.equal((await app.bridge.call("robot.acceptAddress", null)).changedFrom, null);
  await app.restart();
  assert.equal((await addressOf(app)).changedFrom, null);
});

test("a school's server needs no listener", async () => {
  await using app = new App();
  await app.openAtSchool();
  const { isEmbedded, isListening } = await addressOf(app);
  assert.deepEqual([isEmbedded, isListening], [false, true]);
});
