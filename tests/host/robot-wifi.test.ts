// Finding a robot's hotspot, visiting it, and leaving the computer's Wi-Fi as it was.

import assert from "node:assert/strict";
import { test } from "node:test";
import { AT_HOME, Wifi } from "../e2e/support/wifi.ts";
import { App } from "./support/app.ts";
import { codeOf, type Feed, refusalOf, type VisitEvent } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";

const SSID = "Xiaozhi-1A2B";
/** Only ever stored by the double. */
const OTA_URL = "http://school.test:8601/xiaozhi/ota/";
const CONNECTED = { type: "connected", canRedirect: true, otaUrl: "" };

/** A robot in hotspot mode beside a computer that is on its usual network. */
async function besideRobot(app: App) {
  const [hotspot, wifi] = await Promise.all([app.startHotspot(), Wifi.start(app.computer)]);
  await wifi.addNetwork(SSID, { signal: 64 });
  await app.open();
  return { hotspot, wifi };
}

/** Returns once the robot's page has answered. */
async function visit(app: App, ssid: string | null = SSID): Promise<Feed<VisitEvent>> {
  const feed = app.bridge.subscribe("robot.visit", { ssid });
  await feed.until(({ type }) => type === "connected");
  return feed;
}

test("a scan lists each open robot hotspot once, the nearest first", async () => {
  await using app = new App();
  const { wifi } = await besideRobot(app);
  await wifi.addNetwork("Xiaozhi-77F0", { signal: 91 });
  await wifi.addNetwork(SSID, { signal: 20 });
  await wifi.addNetwork("Xiaozhi-0C0C", { locked: true });
  await wifi.addNetwork("图书馆");
  await wifi.addNetwork("My-Xiaozhi-1A2B");
  assert.deepEqual(await app.bridge.call("robot.scan", null), [
    { ssid: "Xiaozhi-77F0", signal: 91 },
    { ssid: SSID, signal: 64 },
  ]);
  assert.deepEqual(await wifi.state(), AT_HOME);
});

test("with no bus, no NetworkManager or no adapter, a scan says that there is no Wi-Fi", async () => {
  const computers: Record<string, (app: App) => Promise<unknown>> = {
    bus: async () => {},
    NetworkManager: (app) => app.computer.startBus("SYSTEM"),
    adapter: (app) => Wifi.startWired(app.computer),
  };
  for (const [missing, prepare] of Object.entries(computers)) {
    await using app = new App();
    await prepare(app);
    await app.open();
    assert.equal(await codeOf(app.bridge.call("robot.scan", null)), "noWifi", missing);
  }
});

test("a visit sets only the address, and ends at home when the robot closes its hotspot", async () => {
  await using app = new App();
  const proxy = await app.startProxy();
  app.computer.setEnv({ HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url });
  const { hotspot, wifi } = await besideRobot(app);
  const feed = await visit(app);
  assert.deepEqual([feed.events[0], feed.events.at(-1)], [{ type: "joining" }, CONNECTED]);
  assert.equal((await wifi.state()).joined, SSID);
  assert.equal(hotspot.posts.length, 0, "nothing is written without consent");

  await app.bridge.call("robot.redirect", { otaUrl: OTA_URL });
  // The user goes to the browser.
  assert.equal(new URL(await app.bridge.call("robot.openPage", null)).origin, hotspot.url);
  await eventually(() => app.computer.opened().map((url) => new URL(url).origin)).toEqual([
    hotspot.url,
  ]);
  await app.bridge.call("app.setPresence", { module: "robot", visible: false });
  const looks = hotspot.requests.length;
  await eventually(() => hotspot.requests.length).toBeGreaterThan(looks + 1);
  assert.equal((await wifi.state()).joined, SSID);

  await hotspot.enterWifi("三年二班", "wifi-密码");
  assert.equal(await feed.ended(), null);
  assert.deepEqual(feed.events.slice(-2), [{ type: "returning" }, { type: "ended", error: null }]);
  assert.deepEqual(await wifi.state(), AT_HOME);
  assert.deepEqual(
    hotspot.posts.filter(({ by }) => by === "app"),
    [{ path: "/advanced/submit", body: { ota_url: OTA_URL }, by: "app" }],
  );
  assert.deepEqual(proxy.takeRequests(), []);
});

const departures: Record<string, (app: App, feed: Feed<VisitEvent>) => unknown> = {
  cancelling: (app, feed) => app.bridge.unsubscribe(feed),
  "logging out": (app) => app.bridge.call("account.logout", null),
  quitting: (app) => app.host.stop(),
};

for (const [name, depart] of Object.entries(departures)) {
  test(`${name} returns to the previous network, and leaves no profile`, async () => {
    await using app = new App();
    const { wifi } = await besideRobot(app);
    const feed = await visit(app);
    assert.equal((await wifi.state()).joined, SSID);
    await depart(app, feed);
    await eventually(() => wifi.state()).toEqual(AT_HOME);
  });
}

test("a visit that follows a cancelled one at once still knows the way home", async () => {
  await using app = new App();
  const { hotspot, wifi } = await besideRobot(app);
  app.bridge.unsubscribe(await visit(app));
  const feed = await visit(app);
  assert.equal((await wifi.state()).joined, SSID);
  hotspot.isOpen = false;
  await feed.ended();
  assert.deepEqual(await wifi.state(), AT_HOME);
});

test("when joining fails, the visit goes on looking for the robot", async () => {
  await using app = new App();
  const { hotspot, wifi } = await besideRobot(app);
  hotspot.isOpen = false;
  await wifi.refuse("join");
  const feed = app.bridge.subscribe("robot.visit", { ssid: SSID });
  await feed.until((event) => event.type === "waiting" && event.error !== null);
  assert.deepEqual(await wifi.state(), AT_HOME);
  hotspot.isOpen = true;
  assert.deepEqual(await feed.until(({ type }) => type === "connected"), CONNECTED);
});

test("a return that fails is reported, and the profile still goes", async () => {
  await using app = new App();
  const { hotspot, wifi } = await besideRobot(app);
  const feed = await visit(app);
  await wifi.refuse("return");
  hotspot.isOpen = false;
  const last = await feed.last();
  assert.ok(last?.type === "ended" && last.error, JSON.stringify(last));
  assert.deepEqual(await wifi.state(), { ...AT_HOME, joined: null });
});

test("a robot that is joined by hand can be given back to its vendor", async () => {
  await using app = new App();
  const hotspot = await app.startHotspot();
  hotspot.otaUrl = OTA_URL;
  await app.open();
  const feed = await visit(app, null);
  assert.deepEqual(feed.events.at(-1), { ...CONNECTED, otaUrl: OTA_URL });
  await app.bridge.call("robot.redirect", { otaUrl: "" });
  assert.equal(hotspot.otaUrl, "");
});

test("a router at the robot's address is not taken for it", async () => {
  await using app = new App();
  const { hotspot } = await besideRobot(app);
  hotspot.isRouter = true;
  const feed = app.bridge.subscribe("robot.visit", { ssid: null });
  await eventually(() => hotspot.requests.length).toBeGreaterThan(2);
  assert.deepEqual(feed.events, [{ type: "waiting", error: null }]);
  hotspot.isRouter = false;
  assert.deepEqual(await feed.until(({ type }) => type === "connected"), CONNECTED);
});

test("a seller's own page, on a hotspot that was joined, cannot be redirected", async () => {
  await using app = new App();
  const { hotspot } = await besideRobot(app);
  hotspot.isRouter = true;
  assert.deepEqual((await visit(app)).events.at(-1), { ...CONNECTED, canRedirect: false });
});

test("a hotspot that falters is not gone", async () => {
  await using app = new App();
  const { hotspot, wifi } = await besideRobot(app);
  const feed = await visit(app);
  for (const isOpen of [false, true]) {
    const looks = hotspot.requests.length;
    hotspot.isOpen = isOpen;
    await eventually(() => hotspot.requests.length).toBeGreaterThan(looks + 1);
  }
  assert.deepEqual([feed.events.at(-1), (await wifi.state()).joined], [CONNECTED, SSID]);
});

test("old firmware, an address that does not stick and one too long are noticed", async () => {
  await using app = new App();
  const { hotspot } = await besideRobot(app);
  const refusal = (otaUrl: string) => refusalOf(app.bridge.call("robot.redirect", { otaUrl }));
  hotspot.firmware = "old";
  const feed = await visit(app);
  assert.deepEqual(feed.events.at(-1), { ...CONNECTED, canRedirect: false });
  await refusal(OTA_URL);

  hotspot.firmware = "forgetful";
  await refusal(OTA_URL);
  assert.deepEqual(hotspot.posts.at(-1)?.body, { ota_url: OTA_URL });

  hotspot.firmware = "current";
  assert.equal((await refusal(OTA_URL.padEnd(256, "a"))).code, "invalidInput");
});
