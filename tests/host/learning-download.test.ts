// A download as its user sees it: progress, cancelling, leaving, logging out.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import type { Pupil } from "../e2e/support/school.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { contentsOf, png } from "./support/files.ts";
import { Catalog, expectDiscreet, NAME, OLD, README, sha256, TITLE } from "./support/learning.ts";
import { entriesOf, zipOf } from "./support/zips.ts";

const catalog = await Catalog.start();
const { app: shared, relay, school } = catalog;
const { bridge } = shared;

/** A host of the test's own, with a download that is held part of the way. */
async function midway(app: App, pupil: Pupil = PUPIL) {
  const [lesson] = await Promise.all([catalog.publish(), app.serve()]);
  await catalog.enter(app, pupil);
  const [release, saving] = [lesson.hold(), lesson.save(app)];
  await saving.underWay();
  assert.equal(saving.partials().length, 1);
  return { lesson, release, saving };
}

async function newPupil(name: string) {
  const pupil = { name, password: PUPIL.password };
  await school.addUser(pupil);
  return pupil;
}

describe("a download", { concurrency: 3 }, () => {
  test("shows its progress, and replaces the old file only at the end", async () => {
    const lesson = await catalog.publish();
    const [release, saving] = [lesson.hold(), lesson.save()];
    const state = await saving.underWay();
    assert.ok(state.type === "running" && state.done < state.total);
    assert.deepEqual([state.total, state.reconnecting], [lesson.archive.length, false]);
    assert.deepEqual([saving.partials().length, contentsOf(saving.folder)[NAME]], [1, OLD]);

    await release();
    await saving.expectSaved();
    const steps = saving.states.flatMap((it) => (it.type === "running" ? it.done : []));
    assert.deepEqual(
      steps,
      steps.toSorted((a, b) => a - b),
    );
    assert.deepEqual(
      (await saving.feed.until()).filter(({ lessonId }) => lessonId === lesson.id),
      [{ id: saving.at.downloadId, lessonId: lesson.id, title: TITLE, state: { type: "saved" } }],
    );
  });

  test("is shown in the file manager, and its file stays when it is dismissed", async () => {
    const lesson = await catalog.publish();
    const saving = lesson.save(shared, shared.folder("空的 文件夹"));
    await saving.expectSaved();
    assert.equal(await bridge.call("learning.reveal", saving.at), null);
    await eventually(() => shared.computer.opened()).toContain(saving.folder);

    await bridge.call("learning.dismiss", saving.at);
    await saving.feed.until((all) => all.every(({ lessonId }) => lessonId !== lesson.id));
    assert.deepEqual(readdirSync(saving.folder), [NAME]);
    rmSync(join(saving.folder, NAME));
    assert.equal(await codeOf(bridge.call("learning.reveal", saving.at)), "notFound");
  });

  test("is cancelled while no byte comes, hangs up, and can be started again", async () => {
    const lesson = await catalog.publish();
    lesson.hold();
    const saving = lesson.save();
    await saving.underWay();
    await bridge.call("learning.cancel", saving.at);
    await saving.expectCancelled();
    await eventually(() => relay.streaming(lesson.bytes)).toEqual([]);

    const again = lesson.save(shared, saving.folder);
    await again.expectSaved();
    const listed = (await again.feed.until()).filter(({ lessonId }) => lessonId === lesson.id);
    assert.deepEqual(
      listed.map(({ id }) => id),
      [again.at.downloadId],
    );
  });

  test("is cancelled before the server has answered", async () => {
    const lesson = await catalog.publish();
    relay.meddle(lesson.entrance, () => {});
    const saving = lesson.save();
    await eventually(() => relay.seen(lesson.entrance)).toHaveLength(1);
    await bridge.call("learning.cancel", saving.at);
    await saving.expectCancelled();
  });

  test("is cancelled while it reconnects", async () => {
    const lesson = await catalog.publish();
    lesson.cut((exchange) => exchange.drop());
    const saving = lesson.save();
    await saving.until((state) => state.type === "running" && state.reconnecting);
    await bridge.call("learning.cancel", saving.at);
    await saving.expectCancelled();
  });

  test("stays saved when the cancel comes too late", async () => {
    const saving = (await catalog.publish()).save();
    await saving.outcome;
    await bridge.call("learning.cancel", saving.at);
    await saving.expectSaved();
  });

  test("is not started twice, and shares a folder with another project's", async () => {
    const [lesson, other] = await Promise.all([catalog.publish(), catalog.publish()]);
    const [release, saving] = [lesson.hold(), lesson.save()];
    await saving.underWay();
    const twice = lesson.save();
    assert.equal(await codeOf(twice.outcome), "conflict");
    twice.expectUntouched();

    const path = join(saving.folder, "另一个.zip");
    await bridge.call("learning.download", { downloadId: randomUUID(), lessonId: other.id, path });
    await release();
    assert.equal(await saving.outcome, "saved");
    assert.deepEqual(
      readdirSync(saving.folder)
        .toSorted()
        .map((name) => sha256(readFileSync(join(saving.folder, name)))),
      [sha256(other.archive), sha256(lesson.archive)],
    );
  });

  test("is work, which goes on after leaving the module and hiding the window", async () => {
    await using app = new App();
    const { release, saving } = await midway(app);
    await app.bridge.call("app.setPresence", { module: "code", visible: false });
    assert.match(`${await app.bridge.call("app.work", null)}`, /^[^,]*下载[^,]*$/);
    await release();
    await saving.expectSaved();
    await eventually(() => app.bridge.call("app.work", null)).toEqual([]);
  });

  test("goes on when the page that asked for it has gone", async () => {
    const [lesson, page] = [await catalog.publish(), new AbortController()];
    const [release, downloadId] = [lesson.hold(), randomUUID()];
    const path = join(shared.folder("关掉的 页面"), NAME);
    const call = fetch(`${bridge.origin}/bridge/call/learning.download`, {
      method: "POST",
      headers: { authorization: `Bearer ${bridge.token}`, "content-type": "application/json" },
      body: JSON.stringify({ downloadId, lessonId: lesson.id, path }),
      signal: page.signal,
    });
    await eventually(() => relay.streaming(lesson.bytes)).toHaveLength(1);
    page.abort();
    await assert.rejects(call, { name: "AbortError" });

    const feed = bridge.subscribe("learning.downloads", null);
    await feed.until();
    await release();
    await feed.until((all) =>
      all.some(({ id, state }) => id === downloadId && state.type === "saved"),
    );
    assert.equal(sha256(readFileSync(path)), sha256(lesson.archive));
  });

  test("that a killed host left is cleared at the next login, and nothing else is", async () => {
    await using app = new App();
    const { lesson, saving } = await midway(app);
    await app.reboot("SIGKILL");
    assert.equal(saving.partials().length, 1);
    const foreign = ".makelore-another-computer.part";
    writeFileSync(join(saving.folder, foreign), "共享文件夹");

    await catalog.enter(app);
    await eventually(() => contentsOf(saving.folder)).toEqual({
      [NAME]: OLD,
      [foreign]: "共享文件夹",
    });
    await lesson.save(app).expectSaved();
  });

  test("leaves nothing when the app is asked to quit", async () => {
    await using app = new App();
    const { saving } = await midway(app);
    await app.host.stop();
    saving.expectUntouched();
  });

  test("ends at a logout, and the next person learns nothing of it", async () => {
    await using app = new App();
    const [{ lesson, saving }, next] = await Promise.all([midway(app), newPupil("小刚")]);
    const earlier = (await catalog.publish()).save(app);
    await earlier.expectSaved();
    await app.bridge.call("account.logout", null);
    assert.equal((await saving.feed.ended())?.code, "signedOut");
    assert.match(await saving.outcome.then(String, String), /^cancelled$|"code":"signedOut"/);
    await eventually(() => readdirSync(saving.folder)).toEqual([NAME]);
    saving.expectUntouched();
    await eventually(() => relay.streaming(lesson.bytes)).toEqual([]);
    assert.deepEqual(await app.bridge.call("app.work", null), []);

    await catalog.enter(app, next);
    assert.deepEqual(await app.bridge.read("learning.downloads", null), []);
    assert.equal(await codeOf(app.bridge.call("learning.reveal", earlier.at)), "notFound");
    const source = { type: "download", ...earlier.at } as const;
    assert.equal(await codeOf(app.bridge.call("projects.inspectZip", { source })), "notFound");
  });

  test("ends when Learning is closed, which then refuses everything until it opens", async () => {
    await using app = new App();
    const pupil = await newPupil("小丽");
    const { lesson, saving } = await midway(app, pupil);
    const [at, query] = [{ lessonId: lesson.id }, { query: "", level: null, tag: "", cursor: "" }];
    await school.user(["set", pupil.name, "--close", "learning"]);
    // The server refuses before the host has heard.
    assert.equal(await codeOf(app.bridge.call("learning.read", at)), "forbidden");
    await app.bridge.call("account.check", null);
    assert.equal((await saving.feed.ended())?.code, "forbidden");
    await eventually(() => readdirSync(saving.folder)).toEqual([NAME]);

    const params = { ...at, downloadId: randomUUID(), path: join(saving.folder, NAME) };
    assert.equal(await codeOf(app.bridge.call("learning.download", params)), "forbidden");
    assert.equal(await codeOf(app.bridge.call("learning.search", query)), "forbidden");
    saving.expectUntouched();

    await school.user(["set", pupil.name, "--inherit", "learning"]);
    await app.bridge.call("account.check", null);
    await lesson.save(app).expectSaved();
  });

  test("of a withdrawn project is refused", async () => {
    const lesson = await catalog.publish();
    await lesson.release(false);
    const saving = lesson.save();
    const error = await refusalOf(saving.outcome);
    assert.equal(error.code, "notFound");
    expectDiscreet(shared, error);
    saving.expectUntouched();
  });

  test("needs a full path to a file in a folder that exists", async () => {
    const [{ id: lessonId }, folder] = [await catalog.publish(), shared.folder("写错的 位置")];
    mkdirSync(join(folder, "文件夹.zip"));
    for (const path of [null, "", NAME, join(folder, "没有", NAME), join(folder, "文件夹.zip")]) {
      const error = await refusalOf(
        bridge.call("learning.download", { downloadId: randomUUID(), lessonId, path }),
      );
      assert.match(error.message, /位置|路径|文件夹/, `${path}`);
      expectDiscreet(shared, error);
    }
    assert.deepEqual(readdirSync(folder, { recursive: true }), ["文件夹.zip"]);
    assert.ok(!existsSync(join(shared.computer.home, NAME)));
  });

  test("gives its token and ticket to neither the interface nor the log", async () => {
    await using app = new App();
    app.computer.setEnv({ MAKELORE_LOG: "debug" });
    const { lesson, saving } = await midway(app);
    const session = app.bridge.subscribe("account.session", null);
    await session.until();
    // A request that fails on the way is what says why the server is out of reach.
    lesson.serve(async (exchange, turn) => {
      if (turn === 0) return exchange.drop();
      await session.until((it) => it.state === "signedIn" && it.offline !== null);
      exchange.answer(307, { location: exchange.url });
    });
    relay.cut(lesson.bytes);
    await saving.expectFailed("forbidden", /./);
    const given = JSON.stringify([saving.feed.events, session.events]);
    assert.ok(!given.includes(sha256(lesson.archive)), "the archive's address was given");
    const tokens = relay.sent(lesson.entrance, "authorization").map((it) => `${it}`.slice(7));
    const tickets = relay.seen(lesson.bytes).map((line) => `${/ticket=([^&]+)/.exec(line)?.[1]}`);
    for (const secret of new Set([...tokens, ...tickets])) {
      assert.ok(secret.length > 20, secret);
      assert.ok(!(given + app.host.output).includes(secret));
      assert.deepEqual(app.computer.filesHolding(secret), []);
    }
  });
});

test("cards, a README and its pictures come through the host, with no address", async () => {
  const files = { "README.md": `${README}\n![效果](图片/效果.png)\n`, "图片/效果.png": png(7) };
  const { id: lessonId } = await catalog.publish(zipOf(entriesOf(files)));
  const page = await bridge.call("learning.search", {
    query: "小球",
    level: null,
    tag: "",
    cursor: "",
  });
  const lesson = await bridge.call("learning.read", { lessonId });
  assert.deepEqual(
    [page.items[0]?.id, lesson.readme.markdown.trim()],
    [lessonId, files["README.md"].trim()],
  );
  expectDiscreet(shared, [page, lesson]);

  const picture = (pictureId?: string | null) =>
    bridge.download("learning.picture", {
      lessonId,
      pictureId: pictureId ?? assert.fail("no picture"),
    });
  assert.deepEqual(await picture(lesson.readme.media[0]?.pictureId), png(7));
  assert.equal((await picture(lesson.coverId)).toString("hex", 0, 2), "ffd8");
});
