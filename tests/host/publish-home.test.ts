// Publishing with the embedded server, where the author is the reviewer.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { addUser } from "../e2e/support/school.ts";
import { ADMIN, PUPIL, sharedApp } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { NO_BROWSER, pageWith, Release } from "./support/publish.ts";

const LAN = "127.0.0.2";
const ENV = { ...NO_BROWSER, MAKELORE_LAN_ADDRESS: LAN };
const FIRST_PORT = 8710;

const app = await sharedApp(ENV);
await addUser(app.computer, app.computer.serverDir, PUPIL);
await app.signIn(PUPIL);
const release = await Release.create(app, pageWith("第一版"));

/** Which version a visitor gets at `link`, or else the status, or that nothing listens. */
async function shownAt(link: string | null): Promise<string | number> {
  const get = (url: string | URL) => fetch(url, { headers: { connection: "close" } });
  const wrapper = await get(link ?? assert.fail("there is no link")).catch(() => null);
  if (!wrapper?.ok) return wrapper?.status ?? "closed";
  const [entry = ""] = (await wrapper.text()).match(/\d+\/index\.html/) ?? [];
  return (await (await get(new URL(entry, wrapper.url))).text()).match(/第.版/)?.[0] ?? "";
}

/** As other programs would. Hosts of other tests then leave ours the later port that it gets. */
async function takeFirstPorts(): Promise<AsyncDisposableStack> {
  const taken = new AsyncDisposableStack();
  for (let port = FIRST_PORT; port < FIRST_PORT + 10; port++) {
    const server = createServer((caller) => caller.destroy()).listen(port, "127.0.0.1");
    await once(server, "listening").then(
      () => taken.use(server),
      () => {},
    );
  }
  return taken;
}

test("an author who is no administrator reviews, publishes, rolls back and withdraws", async () => {
  const { id: workId, link } = await (async () => {
    await using _ = await takeFirstPorts();
    await release.submit();
    return await release.work(({ link }) => link !== null);
  })();
  const { audience, canShare, work } = await release.until();
  assert.deepEqual([audience, canShare, work?.canReview], ["computer", false, true]);
  assert.equal(await codeOf(app.bridge.call("publish.share", { on: true })), "forbidden");
  assert.equal(await shownAt(link), 404);
  assert.deepEqual([await release.approve(), await shownAt(link)], [link, "第一版"]);

  release.put({ ...pageWith("第二版"), "玩法.md": "点一下" });
  await release.submit();
  const second = { workId, number: 2 };
  const { previewUrl, comparedWith, files } = await app.bridge.call("publish.inspect", second);
  assert.deepEqual(
    [comparedWith, files.flatMap(({ path, change }) => (change ? `${change} ${path}` : []))],
    [1, ["modified index.html", "added 玩法.md"]],
  );
  assert.deepEqual(await app.bridge.call("publish.source", { ...second, path: "玩法.md" }), {
    before: null,
    after: "点一下",
    isText: true,
  });
  assert.deepEqual([await shownAt(previewUrl), await shownAt(link)], ["第二版", "第一版"]);
  assert.deepEqual([await release.approve(), await shownAt(link)], [link, "第二版"]);
  assert.equal(await shownAt(previewUrl), 404);

  const setLive = async (version: number | null, expected: number | null) => {
    await app.bridge.call("publish.setLive", { workId, version, expected });
    await release.work(({ liveVersion }) => liveVersion === version);
    return shownAt(link);
  };
  assert.equal(await setLive(1, 2), "第一版");
  assert.equal(await codeOf(setLive(null, 2)), "conflict");
  assert.deepEqual([await setLive(null, 1), await setLive(2, null)], [404, "第二版"]);
});

test("the link outlasts a restart, and reaches the LAN only while the owner shares it", async () => {
  const link = (await release.work()).link ?? assert.fail();
  const forFriends = link.replace("127.0.0.1", LAN);
  const shown = async () => [await shownAt(link), await shownAt(forFriends)];
  await app.host.stop();
  await app.open(ENV);
  assert.deepEqual(await shown(), ["第二版", "closed"]);

  await app.bridge.call("publish.share", { on: true });
  assert.equal(await shownAt(forFriends), "第二版");
  for (const path of ["/healthz", "/api/openapi.json", "/api/projects", "/console/"])
    assert.equal(await shownAt(new URL(path, forFriends).href), 404, path);
  await app.signIn(PUPIL);
  const view = await app.bridge
    .subscribe("publish.watch", release.at)
    .until(({ loading }) => !loading);
  assert.deepEqual(
    [view.audience, view.work?.link, await shownAt(forFriends)],
    ["lan", forFriends, "第二版"],
  );

  await app.signIn(ADMIN);
  await app.bridge.call("publish.share", { on: false });
  assert.deepEqual(await shown(), ["第二版", "closed"]);
  await app.signIn(PUPIL);
  await app.bridge.call("publish.delete", { workId: view.work?.id ?? "" });
  assert.deepEqual([await shownAt(link), await app.bridge.call("publish.works", null)], [404, []]);
  await app.bridge.call("account.logout", null);
  assert.equal(await shownAt(link), "closed");
});
