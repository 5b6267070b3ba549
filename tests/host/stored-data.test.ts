// What earlier builds stored opens in this one. The sets are in `tests/stored`.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { expect } from "@playwright/test";
import { Robot } from "../doubles/robot/index.ts";
import { Database } from "../e2e/support/engines.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import type { Env } from "../e2e/support/processes.ts";
import type { School } from "../e2e/support/school.ts";
import { IS_THOROUGH } from "../e2e/support/thorough.ts";
import { unzip } from "../e2e/support/zip.ts";
import { type OwnerView, seeAsOwner, seeAsPupil, seeInPlace } from "../stored/app-view.ts";
import { ECHO } from "../stored/at-home.ts";
import { worksSquare } from "../stored/commands.ts";
import { formatsIn } from "../stored/formats.ts";
import { record } from "../stored/record.ts";
import { seeSchoolAgain, signInReaders } from "../stored/school-view.ts";
import { SavedSet, unsaved } from "../stored/sets.ts";
import { databasesIn, replaceText, rowsOf, versionsIn } from "../stored/sqlite.ts";
import { OWNER, PASSPHRASE, PUPIL, SCHOOL_URL, startWorld, type World } from "../stored/world.ts";
import { App } from "./support/app.ts";
import type { Work } from "./support/bridge.ts";
import { attempt } from "./support/calls.ts";
import { Chat } from "./support/chat.ts";
import { eventually } from "./support/eventually.ts";
import { NO_BROWSER } from "./support/publish.ts";
import { say, write } from "./support/replies.ts";
import { otaUrlOf } from "./support/robot.ts";
import { SCHOOL_MODEL } from "./support/services.ts";
import { User } from "./support/user.ts";

/** A later build may show more fields, but every list must be whole. */
function checkSeen(seen: object, expected: object): void {
  expect(seen).toMatchObject({ ...expected });
}

function checkAllSaved(formats: string[]): void {
  const advice = "This build writes a format that no set has. Run tests/stored/save.ts.";
  assert.deepEqual({ advice, unsaved: unsaved(formats) }, { advice, unsaved: [] });
}

/** Gives a check that each format which has been migrated since has left all its earlier rows. */
function watchMigrations(folder: string): () => void {
  const before = databasesIn(folder).map((path) => ({
    path,
    versions: versionsIn(path),
    rows: rowsOf(path),
  }));
  return () => {
    for (const { path, versions, rows } of before) {
      const now = versionsIn(path);
      const migrated = Object.entries(versions).filter(([name, version]) => now[name] !== version);
      const backups = migrated.map(([name, version]) =>
        path.replace(/db$/, name === "server" ? `v${version}.bak` : `${name}-v${version}.bak`),
      );
      const found = readdirSync(dirname(path)).filter((name) => name.endsWith(".bak"));
      assert.deepEqual(found.sort(), backups.map((backup) => basename(backup)).sort());
      // A feature's backup also has what other features did before its turn came.
      for (const [index, [name, version]] of migrated.entries()) {
        const backup = backups[index] ?? "";
        assert.equal(versionsIn(backup)[name], version);
        if (name === "server") assert.deepEqual(rowsOf(backup), rows);
      }
    }
  };
}

/** Stopped, with the set's folder in the place of its own. */
async function copyOfSchool(user: User, set: SavedSet): Promise<School> {
  const school = await user.startSchool();
  await school.stop();
  rmSync(school.dataDir, { recursive: true });
  mkdirSync(school.dataDir);
  set.unpack("school.zip", school.computer, school.dataDir);
  return school;
}

/** All shows as it did. The vendor's key, a work's link and the robot's token still work. */
async function checkSchool(school: School, { vendor }: World, set: SavedSet): Promise<void> {
  const { routes, flash } = set.expected.school;
  const readers = await signInReaders(school);
  checkSeen(await seeSchoolAgain(readers, routes), routes);

  const { pupil } = readers;
  const used = async () => (await pupil.ask<{ used: number }>("GET", "/api/points")).used;
  const before = await used();
  vendor.script([{ ...say("还在"), usage: { input: 0, output: 2000 } }]);
  const question = { model: SCHOOL_MODEL, messages: [{ role: "user", content: "在吗" }] };
  const path = "/api/gateway/v1/chat/completions";
  assert.match(
    await (await pupil.fetch("POST", path, { ...question, stream: true })).text(),
    /还在/,
  );
  expect((await used()) - before).toBeCloseTo(2);

  const [work] = await pupil.ask<Work[]>("GET", "/api/projects");
  const shown = await fetch(work?.link ?? assert.fail("the work has no link"));
  assert.match(await shown.text(), /接住/);

  const robot = Object.assign(new Robot(otaUrlOf(school)), flash);
  assert.deepEqual([await robot.checkVersion(), robot.websocket.token], [undefined, flash.token]);
}

/** The backup has no master key, so that comes from the folder, as its keeper would bring it. */
async function checkSchoolBackup(set: SavedSet, env: Env): Promise<void> {
  await using user = new User();
  const [world, school] = await Promise.all([startWorld(user), copyOfSchool(user, set)]);
  for (const name of readdirSync(school.dataDir).filter((name) => name !== "master.key"))
    rmSync(join(school.dataDir, name), { recursive: true });
  await worksSquare(school, ["restore", set.path("school-backup.zip")], env);
  await school.restart(undefined, { ...world.env, ...env });
  await checkSchool(school, world, set);
}

/** The keys of the model, the MCP server and the app's own vendor still unseal, and the history is sent. */
async function checkGoesOn(app: App, { model, vendor }: World, seen: OwnerView): Promise<Chat> {
  const { bridge } = app;
  await bridge.call("app.setPresence", { module: "code", visible: true });
  const { id: conversationId, lines } =
    seen.conversations.find(({ archived }) => !archived) ?? assert.fail();
  const at = { projectId: seen.project.id, conversationId };
  const { path: folder, agents } = await bridge.read("projects.watch", at);
  const chat = new Chat(app, { at, folder, agent: agents[0] ?? assert.fail(), model });
  const { calls } = await attempt(chat, [ECHO], "allow");
  assert.deepEqual(
    calls.map(({ text }) => text),
    ["回声"],
  );
  const sent = await lastSent(model);
  const asked = lines.filter((line) => line.startsWith("user: "));
  assert.deepEqual(
    asked.filter((line) => !sent.some((message) => message.startsWith(line))),
    [],
  );
  assert.deepEqual((await chat.lines()).slice(0, lines.length), lines);

  vendor.script([say("在")]);
  await bridge.call("services.test", { ability: "chat", model: SCHOOL_MODEL });
  return chat;
}

/** Files keep their version until they are written, so this makes new ones, or changes them. */
async function writeAnew(app: App, old: Chat): Promise<void> {
  const { bridge } = app;
  const { accountId } = old.agent.model ?? assert.fail();
  // The new project takes its name.
  await bridge.call("projects.forget", { projectId: old.at.projectId });
  rmSync(old.folder, { recursive: true });
  const chat = await app.chat({ model: old.model, accountId });
  const { projectId } = chat.at;
  await bridge.call("memory.setEnabled", { projectId, enabled: true });
  const note = { title: "新的", body: "新的", source: "user_stated" };
  await attempt(chat, [write("新的.txt", "新的"), { tool: "memory_record", args: note }]);
  await bridge.call("network.setRegistry", { url: "" });
  await bridge.call("plugins.enableOnDevice", { pluginId: "local:naming", enabled: false });
  const path = join(app.folder("U 盘"), "备份.zip");
  await bridge.subscribe("backup.create", { path, passphrase: PASSPHRASE, projects: false }).last();
  unzip(app.computer, readFileSync(path));
}

for (const set of SavedSet.all()) {
  describe(set.name, () => {
    test("the school's folder opens", async () => {
      await using user = new User();
      const [world, school] = await Promise.all([startWorld(user), copyOfSchool(user, set)]);
      const checkBackedUp = watchMigrations(school.dataDir);
      await school.restart(undefined, world.env);
      await checkSchool(school, world, set);
      checkBackedUp();

      const backup = join(school.computer.home, "备份.zip");
      await worksSquare(school, ["backup", backup]);
      checkAllSaved(formatsIn(school.dataDir, unzip(school.computer, readFileSync(backup))));
    });

    test("the school's backup restores", () => checkSchoolBackup(set, {}));

    const skip = !process.env.WORKS_TEST_POSTGRES && "WORKS_TEST_POSTGRES is not set";
    test("the school's backup restores into PostgreSQL", { skip }, async () => {
      await using database = await Database.create();
      await checkSchoolBackup(set, { WORKS_DATABASE_URL: database.url });
    });

    const expected = set.expected.app;
    if (!expected) return;

    test("the user's folders open", async () => {
      await using app = new App();
      const { home, dataDir } = app.computer;
      const [world, school] = await Promise.all([startWorld(app), copyOfSchool(app, set)]);
      world.proxy.route("school.test", school.address);
      set.unpack("home.zip", app.computer, home);
      // An upgrade moves nothing, but a test's home is always new. The backup's test does move.
      for (const path of databasesIn(dataDir)) replaceText(path, expected.home, home);
      const checkBackedUp = watchMigrations(dataDir);
      await Promise.all([app.serve(NO_BROWSER), school.restart(undefined, world.env)]);

      const partials = () => readdirSync(app.folder("下载")).filter((it) => it.endsWith(".part"));
      assert.equal(partials().length, 1);
      await app.signIn(PUPIL, SCHOOL_URL);
      checkSeen(await seeAsPupil(app), expected.pupil);
      await eventually(partials).toEqual([]);

      await app.signIn(OWNER);
      checkSeen(await seeAsOwner(app), expected.owner);
      checkSeen(await seeInPlace(app, expected.owner.project.id), expected.inPlace);
      const chat = await checkGoesOn(app, world, expected.owner);
      checkBackedUp();
      await writeAnew(app, chat);
      await app.host.stop();
      checkAllSaved(formatsIn(home));
    });

    test("the app's backup restores on another computer", async () => {
      await using app = new App({ user: "李 四" });
      const world = await startWorld(app);
      await app.serve();
      await app.bridge.call("app.useKeyFile", null);
      const request = { path: set.path("app-backup.zip"), passphrase: PASSPHRASE };
      await app.bridge.subscribe("backup.restore", request).last();
      await app.reboot();
      await app.signIn(OWNER);
      checkSeen(await seeAsOwner(app), expected.owner);
      await checkGoesOn(app, world, expected.owner);
    });
  });
}

test("a whole new recording writes only saved formats", { skip: !IS_THOROUGH }, async () => {
  await using app = new App();
  const { ofApp, ofSchool } = await record(app);
  checkAllSaved([...ofApp, ...ofSchool]);
});
