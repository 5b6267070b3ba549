// The data service, from the agent's tools to a page in the preview.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Step } from "../doubles/model/index.ts";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { App, PUPIL } from "./support/app.ts";
import type { DataDocument } from "./support/bridge.ts";
import { resultOf, toolsOf, verdictOn, verdictsOn } from "./support/calls.ts";
import type { Chat } from "./support/chat.ts";
import { putFiles } from "./support/files.ts";
import { Panel, page } from "./support/panel.ts";
import { confirmStep, DATA_SERVICE, equip, schoolBehindRelay } from "./support/plugins.ts";

const OURS = { "x-makelore-data": "1" };
const INSPECT: Step = { tool: "data_inspect", args: {} };

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { school, relay, enter } = await schoolBehindRelay(app);
await enter();
const { bridge } = app;

function configure(...names: string[]): Step {
  const collections = names.map((name) => ({ name, description: "最高分" }));
  return { tool: "data_configure", args: { collections } };
}

/** A new project that has the plugin and those collections. */
async function projectWith(...collections: string[]): Promise<Chat> {
  const chat = await app.chat({ permission: "full" });
  putFiles(chat.folder, { "index.html": page("", "首页") });
  await equip(app, chat, DATA_SERVICE);
  if (collections.length > 0) await confirmStep(chat, configure(...collections));
  return chat;
}

/** All that pages have been sent. */
const replies: string[] = [];

/** Opens the static preview, and gives a way to call its listener as the page would. */
async function previewOf(projectId: string) {
  const panel = await Panel.open(app, projectId);
  const { origin } = new URL(await panel.preview(null, "首页"));
  const send = async (method: string, path: string, body?: string, headers: HeadersInit = OURS) => {
    const response = await fetch(`${origin}/__makelore/data/${path}`, { method, headers, body });
    const text = await response.text();
    replies.push(JSON.stringify([...response.headers]) + text);
    return { status: response.status, headers: response.headers, text };
  };
  /** The reply's JSON, or a failure's code. */
  const ask = async (method: string, path: string, value?: unknown) => {
    const { status, headers, text } = await send(method, path, JSON.stringify(value));
    assert.equal(headers.get("x-makelore-data"), "1");
    const reply = JSON.parse(text);
    if (status < 400) return reply;
    assert.match(reply.message, /\p{Script=Han}/u);
    return reply.code;
  };
  const values = async (collection: string) =>
    (await ask("GET", collection)).items.map(({ value }: DataDocument) => value);
  return { panel, origin, send, ask, values };
}

async function usageOf(projectId: string) {
  const { currentKey, projects, quota } = await bridge.call("data.usage", { projectId });
  const own = projects.find(({ key }) => key === currentKey);
  const counts = own?.collections.map(({ name, documents }) => [name, documents]) ?? [];
  return { key: currentKey ?? "", counts: Object.fromEntries(counts), quota };
}

const chat = await projectWith("scores");
const { projectId } = chat.at;
const { panel, origin, send, ask, values } = await previewOf(projectId);

test("collections are made only after a confirmation, and are only ever added", async () => {
  const own = await projectWith();
  const counts = async () => (await usageOf(own.at.projectId)).counts;
  assert.equal(await verdictsOn(own, INSPECT), "allowed allowed allowed allowed");
  await own.setPermission("plan");
  assert.equal(await verdictOn(own, configure("scores")), "refused");

  await own.setPermission("full");
  const [shown] = (await confirmStep(own, configure("scores"), "deny")).asked;
  assert.ok(shown?.kind === "confirmation");
  assert.match(JSON.stringify(shown.facts), /scores.*最高分/);
  const tooMany = Array.from({ length: 21 }, (_, index) => `c${index}`);
  for (const names of [["分数"], ["../a"], [], tooMany]) {
    const { call, asked } = await confirmStep(own, configure(...names));
    assert.deepEqual([names, call.status, asked], [names, "failed", []]);
  }
  assert.deepEqual(await counts(), {});

  await confirmStep(own, configure("scores"));
  await confirmStep(own, configure("notes"));
  assert.deepEqual(await counts(), { notes: 0, scores: 0 });
});

test("a page puts, gets, lists and deletes, and the agent sees what it stored", async () => {
  const id = "小 红?#%2F";
  const path = `scores/${encodeURIComponent(id)}`;
  const value = { 分: 98, 备注: "a\u2028\0b", 关卡: [1, null] };
  assert.equal(await ask("GET", path), null);
  await ask("PUT", path, { 分: 1 });
  const stored = await ask("PUT", path, value);
  assert.deepEqual([stored.id, stored.value, await ask("GET", path)], [id, value, stored]);
  await ask("PUT", "scores/empty", null);
  assert.deepEqual(await values("scores"), [null, value]);
  assert.match(await resultOf(chat, { ...INSPECT, args: { collection: "scores" } }), /98/);

  const deleted = [await ask("DELETE", path), await ask("DELETE", path), await ask("GET", path)];
  assert.deepEqual([deleted, await values("scores")], [[null, null, null], [null]]);
  await ask("DELETE", "scores/empty");
});

test("a bad request is told why, and changes nothing", async () => {
  await ask("PUT", "scores/kept", 1);
  assert.deepEqual(
    [
      await ask("PUT", "nowhere/a", 1),
      await ask("GET", "nowhere"),
      await ask("PUT", `scores/${"长".repeat(101)}`, 1),
      await ask("PUT", "scores/a%2Fb", 1),
      await ask("PUT", "scores/a%0Ab", 1),
      JSON.parse((await send("PUT", "scores/a", "{ 坏")).text).code,
    ],
    ["notFound", "notFound", "invalidInput", "invalidInput", "invalidInput", "invalidInput"],
  );
  // Clearing is the user's, and no page's.
  for (const path of ["", "scores", "scores/", "scores/..%2F..", "..%2Fscores"])
    await send("DELETE", path);
  assert.deepEqual(await values("scores"), [1]);
  await ask("DELETE", "scores/kept");
});

test("no other site can call it", async () => {
  const site = await app.startSite();
  const check = async (method: string, headers: HeadersInit) => {
    const reply = await send(method, "scores/theirs", method === "PUT" ? "1" : undefined, headers);
    assert.deepEqual(
      [method, reply.status >= 400, reply.headers.get("access-control-allow-origin")],
      [method, true, null],
    );
  };
  for (const method of ["GET", "PUT"]) {
    await check(method, {});
    await check(method, { ...OURS, origin: site.origin });
    await check(method, { ...OURS, origin: "null" });
  }
  await check("OPTIONS", { origin: site.origin, "access-control-request-method": "PUT" });
  assert.equal((await send("GET", "scores", undefined, { ...OURS, origin })).status, 200);

  // In the dev browser too, its own address leads to its own server.
  const script = `fetch("/__makelore/data/scores/theirs", { method: "PUT", body: "1",
    headers: ${JSON.stringify(OURS)} }).then(({ status }) => { document.title = status; })`;
  await panel.visit(site.serve("/", page(`<script>${script}</script>`)));
  await panel.titled("404");
  await panel.preview(null, "首页");
  assert.deepEqual(await values("scores"), []);
});

test("a Vite page saves and reads in the dev browser", async () => {
  const own = await projectWith("scores");
  putFiles(own.folder, {
    "package.json": JSON.stringify({ scripts: { dev: "vite --host 127.0.0.1 --port 0" } }),
    "index.html": page(`<script type="module" src="/main.ts"></script>`),
    "main.ts": `
      const ask = (method: string, path: string, body?: string) =>
        fetch("/__makelore/data/scores" + path, { method, body, headers: ${JSON.stringify(OURS)} })
          .then((response) => response.json());
      await ask("PUT", "/小红", '"满分"');
      await ask("PUT", "/小刚", "0");
      await ask("DELETE", "/小刚");
      const { items } = await ask("GET", "");
      document.title = (await ask("GET", "/小红")).value + items.length;`,
  });
  const programs = own.path("node_modules/.bin");
  mkdirSync(programs, { recursive: true });
  symlinkSync(join(REPOSITORY, "ui/node_modules/vite/bin/vite.js"), join(programs, "vite"));
  const vite = await Panel.open(app, own.at.projectId);
  await vite.call("preview.open", { path: null, mode: "approve" });
  await vite.titled("满分1");
  vite.hide();
  assert.deepEqual(
    [(await usageOf(own.at.projectId)).counts, await values("scores")],
    [{ scores: 1 }, []],
  );
});

test("a quota refuses what is over it, and the user can view and clear what is stored", async () => {
  await confirmStep(chat, configure("maps"));
  await ask("PUT", "scores/best", 100);
  const { key, quota } = await usageOf(projectId);
  const filling = "a".repeat(quota.documentBytes - 2);
  assert.equal(await ask("PUT", "maps/huge", `${filling}a`), "overQuota");
  const fitting = Math.floor((quota.projectBytes - 3) / quota.documentBytes);
  const outcomes = await Promise.all(
    Array.from({ length: fitting + 3 }, (_, index) => ask("PUT", `maps/${index}`, filling)),
  );
  assert.equal(outcomes.filter((outcome) => outcome === "overQuota").length, 3);
  assert.deepEqual((await usageOf(projectId)).counts, { maps: fitting, scores: 1 });

  const ids = new Set<string>();
  for (let cursor: string | null = ""; cursor !== null; ) {
    const found: { items: DataDocument[]; next: string | null } = await bridge.call(
      "data.documents",
      { key, collection: "maps", cursor },
    );
    for (const { id } of found.items) ids.add(id);
    cursor = found.next;
  }
  assert.equal(ids.size, fitting);

  await bridge.call("data.clear", { key, collection: "maps" });
  assert.deepEqual((await usageOf(projectId)).counts, { maps: 0, scores: 1 });
  assert.equal((await ask("PUT", "maps/again", filling)).id, "again");
  await bridge.call("data.clear", { key, collection: null });
  assert.deepEqual(
    [(await usageOf(projectId)).counts, await ask("GET", "scores")],
    [{}, "notFound"],
  );
  await confirmStep(chat, configure("scores"));
});

test("a disabled plugin and a server out of reach are refused, and the data stays", async () => {
  await ask("PUT", "scores/best", 100);
  const enable = (enabled: boolean) =>
    bridge.call("plugins.enableInProject", { pluginId: DATA_SERVICE, projectId, enabled });
  await enable(false);
  assert.deepEqual(
    [await ask("GET", "scores"), await ask("PUT", "scores/best", 0)],
    ["forbidden", "forbidden"],
  );
  assert.equal((await toolsOf(chat)).includes("data_inspect"), false);
  await enable(true);

  const mend = relay.spoil(/ \/api\/data\//, "unsent");
  assert.equal(await ask("PUT", "scores/best", 0), "unreachable");
  mend();
  assert.deepEqual(await values("scores"), [100]);
});

test("a page is given no token, and a classmate's copy of the project has data of its own", async () => {
  await ask("PUT", "scores/best", 100);
  const [bearer = ""] = relay.sent(/ \/api\/data\//, "authorization");
  const secrets = [bearer.replace("Bearer ", ""), relay.address];
  assert.deepEqual(
    secrets.filter((secret) => replies.some((reply) => reply.includes(secret))),
    [],
  );

  const { key } = await usageOf(projectId);
  const path = app.folder("同学的副本");
  cpSync(chat.folder, path, { recursive: true });
  const classmate = { name: "小刚", password: PUPIL.password };
  await school.addUser(classmate);
  await enter(classmate);
  await bridge.call("plugins.setInLibrary", { pluginId: DATA_SERVICE, inLibrary: true });
  await bridge.call("plugins.deliver", { pluginId: DATA_SERVICE });
  const { id } = await bridge.call("projects.open", { path });
  const theirs = await previewOf(id);
  assert.deepEqual(
    [
      await theirs.ask("GET", "scores"),
      (await bridge.call("data.usage", { projectId: id })).projects,
    ],
    ["notFound", []],
  );
  await bridge.call("data.clear", { key, collection: null });

  await enter();
  assert.deepEqual((await usageOf(projectId)).counts, { scores: 1 });
});
