// A school outgrows SQLite and its folder. Its data is the newest saved set, which has every module's.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "@playwright/test";
import { App } from "../../host/support/app.ts";
import type { Work } from "../../host/support/bridge.ts";
import { createWork, sha256 } from "../../host/support/publish.ts";
import { say } from "../../host/support/replies.ts";
import { gatewayChat } from "../../host/support/services.ts";
import { seeSchoolAgain } from "../../stored/school-view.ts";
import { SavedSet } from "../../stored/sets.ts";
import { rowsOf } from "../../stored/sqlite.ts";
import { PRINCIPAL, PUPIL, startWorld } from "../../stored/world.ts";
import { filesIn } from "../support/computer.ts";
import { MASTER_KEY, nodeSettings } from "../support/engines.ts";
import { type Env, type Outcome, outcomeOf, type Program } from "../support/processes.ts";
import type { School } from "../support/school.ts";
import { Cable } from "./cable.ts";
import { test as base, type Cluster } from "./cluster.ts";
import { bytesOf, CHINESE } from "./requests.ts";

const SLOW = { tag: "@slow" };
const SET = SavedSet.all().at(-1) ?? assert.fail("there is no saved set");
/** Counts of the last minutes, and who serves. */
const NOT_MOVED = ["attempts", "nodes"];

const test = base.extend({
  school: async ({ school }, use) => {
    await school.stop();
    rmSync(school.dataDir, { recursive: true });
    mkdirSync(school.dataDir);
    SET.unpack("school.zip", school.computer, school.dataDir);
    await use(school);
  },
});

/** What its keeper adds to the configuration. The key stays the school's own. */
function destination({ dataDir }: School, { database, bucket }: Cluster): Env {
  const key = readFileSync(join(dataDir, "master.key"), "utf8");
  return { ...nodeSettings(database, bucket), WORKS_MASTER_KEY: key };
}

function startMove({ computer, dataDir }: School, env: Env): Program {
  return computer.start(computer.program("works-square"), ["move", "--data-dir", dataDir], env);
}

async function move(school: School, env: Env): Promise<void> {
  const { code, stdout, stderr } = await outcomeOf(startMove(school, env));
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(CHINESE);
}

function expectRefusal({ code, stderr }: Outcome, topic: RegExp): void {
  expect([code, stderr]).toEqual([1, expect.stringMatching(topic)]);
}

/** Each table's rows as PostgreSQL gives them in JSON, in no order. */
function tablesOf({ dataDir }: School): [string, string[]][] {
  const asPostgres = (_: string, value: unknown) => {
    if (typeof value === "bigint") return Number(value);
    return value instanceof Uint8Array ? `\\x${Buffer.from(value).toString("hex")}` : value;
  };
  return Object.entries(rowsOf(join(dataDir, "works.db")))
    .filter(([table]) => !NOT_MOVED.includes(table))
    .map(([table, rows]) => [table, rows.map((row) => JSON.stringify(row, asPostgres))]);
}

async function expectSameRows(school: School, { database }: Cluster): Promise<void> {
  for (const [table, rows] of tablesOf(school)) {
    const moved = (await database.query(`SELECT * FROM ${table}`)).map((row) =>
      JSON.stringify(row),
    );
    expect(moved.sort(), table).toEqual(rows.sort());
  }
}

async function expectSameFiles({ dataDir }: School, { bucket }: Cluster): Promise<void> {
  const folder = join(dataDir, "files");
  // `.store` only tells this folder from another node's.
  const files = [...filesIn(folder)].filter(([path]) => path !== join(folder, ".store"));
  const kept = files.map(([path, bytes]) => [relative(folder, path), sha256(bytes)]);
  const moved = (await bucket.keys()).map(async (key) => [key, sha256(await bucket.read(key))]);
  expect(kept.length).toBeGreaterThan(0);
  expect(await Promise.all(moved)).toEqual(kept.sort());
}

test(
  "a school is moved whole, and nobody has to sign in again",
  SLOW,
  async ({ school, cluster }) => {
    await using app = new App();
    await using door = await Cable.to(school.address);
    const { vendor, env: toVendor } = await startWorld(app);
    const target = destination(school, cluster);
    await Promise.all([school.restart({}, toVendor), app.serve()]);
    await app.signIn(PUPIL, door.url);
    await app.bridge.call("app.setPresence", { module: "code", visible: true });
    const [principal, pupil] = [
      await cluster.signIn(PRINCIPAL, { address: door.url }),
      await cluster.signIn(PUPIL, { address: door.url }),
    ];
    const chat = await gatewayChat(app, vendor);
    await chat.turn("搬家之前", say("还在老地方。"));
    const before = await seeSchoolAgain({ principal, pupil }, SET.expected.school.routes);

    expectRefusal(await outcomeOf(startMove(school, target)), /还在.*运行/);
    await door.unplug();
    // Killed, so that its latest rows are only in the write-ahead log.
    await school.stop();
    await move(school, target);
    expect(tablesOf(school).filter(([, rows]) => rows.length === 0)).toEqual([]);
    await expectSameRows(school, cluster);
    await expectSameFiles(school, cluster);
    await expect(school.restart()).rejects.toThrow(/已经搬到/);

    await cluster.start({ ...target, ...toVendor });
    door.target = cluster.address;
    await door.plug();
    expect(await seeSchoolAgain({ principal, pupil }, before)).toEqual(before);
    const [work] = await pupil.ask<Work[]>("GET", "/api/projects");
    expect(String(await bytesOf(fetch(`${work?.link}${work?.liveVersion}/`)))).toContain("第一版");
    // The app has not signed in again, and the vendor's key is as it was sealed.
    await chat.turn("搬家之后", say("到新家了。"));
    await chat.until(({ nodes }) => nodes.at(-1)?.text === "到新家了。");
    await cluster.expectTidy();

    await test.step("moving again takes nothing back", async () => {
      const charges = () => cluster.database.query("SELECT * FROM charges ORDER BY id");
      const served = await charges();
      await outcomeOf(startMove(school, target));
      expect(await charges()).toEqual(served);
    });
  },
);

test("a move that would lose something is refused", SLOW, async ({ school, cluster }) => {
  const target = destination(school, cluster);
  const check = async (env: Env, topic: RegExp) => {
    expectRefusal(await outcomeOf(startMove(school, env)), topic);
    expect(existsSync(join(school.dataDir, "moved.txt"))).toBe(false);
  };
  await check({}, /database_url/);
  await check(
    { ...target, WORKS_DATABASE_URL: `${cluster.database.url}_mistyped` },
    /无法连接 PostgreSQL/,
  );
  await check({ ...target, WORKS_S3_BUCKET: "mistyped" }, /存储桶/);
  await check({ ...target, WORKS_MASTER_KEY: MASTER_KEY }, /master_key/);

  const [files, aside] = [join(school.dataDir, "files"), join(school.dataDir, "别处")];
  renameSync(files, aside);
  await check(target, /文件/);
  rmSync(files, { recursive: true, force: true });
  renameSync(aside, files);

  await cluster.addUser({ name: "先来的", password: PUPIL.password });
  await check(target, /已经有账号/);
  expect(await cluster.database.query("SELECT username FROM users")).toEqual([
    { username: "先来的" },
  ]);
  expect(await cluster.bucket.keys()).toEqual([]);
  await school.restart();
  await school.signIn(PUPIL);
});

test("a move that is killed is run again", SLOW, async ({ school, cluster }) => {
  await using toDatabase = await Cable.to(cluster.database.url);
  await using toBucket = await Cable.to(cluster.bucket.endpoint);
  const cables = { WORKS_DATABASE_URL: toDatabase.url, WORKS_S3_ENDPOINT: toBucket.url };
  const target = { ...destination(school, cluster), ...cables };
  /** Kills it once it has sent each of `marks` in turn. */
  const killAfter = async (cable: Cable, ...marks: string[]) => {
    const program = startMove(school, target);
    cable.overhear = (bytes) => {
      if (bytes.includes(marks[0] ?? "")) marks.shift();
      if (marks.length === 0) program.child.kill("SIGKILL");
    };
    await outcomeOf(program);
    cable.overhear = undefined;
    expect(program.child.signalCode, program.output).toBe("SIGKILL");
  };
  const users = () => cluster.database.query("SELECT id FROM users");

  await killAfter(toDatabase, "CREATE TABLE canvas_workspaces");
  await killAfter(toBucket, "PUT /", "PUT /", "PUT /");
  await killAfter(toDatabase, "INSERT INTO robot_agents");
  expect(await users()).toEqual([]);
  // The school goes on in the old place meanwhile.
  await school.restart();
  await school.addUser({ name: "转学生", password: PUPIL.password });
  await school.stop();

  await killAfter(toDatabase, "INSERT INTO work_versions", "COMMIT");
  await move(school, target);
  await expectSameRows(school, cluster);
  await expectSameFiles(school, cluster);
  await expect(school.restart()).rejects.toThrow(/已经搬到/);
});

test("the rows move first, and the files some time later", SLOW, async ({ school, cluster }) => {
  const rowsOnly = { WORKS_DATABASE_URL: cluster.database.url };
  await move(school, rowsOnly);
  await expectSameRows(school, cluster);
  await school.restart(undefined, rowsOnly);
  // A file that only PostgreSQL knows of.
  await createWork(await school.signIn(PUPIL));
  await school.stop();

  await move(school, destination(school, cluster));
  await expectSameFiles(school, cluster);
  await cluster.expectTidy();
});
