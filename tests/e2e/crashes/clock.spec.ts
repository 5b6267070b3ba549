// A wall clock that jumps, on a pupil's computer or on the school's server, and is then set right.

import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test as base, expect } from "@playwright/test";
import { App, PUPIL } from "../../host/support/app.ts";
import { codeOf } from "../../host/support/bridge.ts";
import { fillSlots } from "../../host/support/canvas.ts";
import { say } from "../../host/support/replies.ts";
import { OpenWorkspace, PRICE, VIDEO } from "../../host/support/workspace.ts";
import { expectBalanced } from "../support/ledger.ts";
import { complaintOf, setUpChores } from "./chores.ts";
import { HOUR, TO_2010, WallClock, YEAR } from "./wall-clock.ts";

type Scene = Awaited<ReturnType<typeof setUpScene>>;

const CALLS_PER_MINUTE = 20;

async function setUpScene(app: App, cleanup: DisposableStack) {
  const [school, vendor] = await Promise.all([app.startSchool(), app.startVendor()]);
  const clocks = {
    host: cleanup.use(new WallClock(app.computer)),
    server: cleanup.use(new WallClock(school.computer)),
  };
  const limits = { model_calls_per_minute: CALLS_PER_MINUTE };
  await Promise.all([school.restart({ limits }), app.serve()]);
  const admin = await school.admin();
  await Promise.all([fillSlots(admin, vendor), school.addUser(PUPIL)]);
  await app.signIn(PUPIL, school.address);
  const query = (sql: string) => {
    using database = new DatabaseSync(join(school.dataDir, "works.db"), {
      timeout: 30_000,
      readBigInts: true,
    });
    return database.prepare(sql).all();
  };
  const chores = await setUpChores({ app, admin, vendor });
  return { ...chores, app, school, admin, vendor, clocks, query };
}

const test = base.extend<{ scene: Scene }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  scene: async ({}, use) => {
    using cleanup = new DisposableStack();
    await using app = new App();
    const scene = await setUpScene(app, cleanup);
    await use(scene);
    await expectBalanced(scene.query);
  },
});

/** Uses the app, and signs in again if it asks. Gives whether it did. */
async function carryOn({ app, school, chat, workspace }: Scene): Promise<boolean> {
  const touch = () => app.bridge.call("account.touch", null);
  const complaint = await complaintOf(touch().then(() => app.bridge.call("canvas.list", null)));
  if (complaint === undefined) return false;
  expect(complaint).toMatch(/^signedOut/);
  const feed = app.bridge.subscribe("account.session", null);
  const session = await feed.until(({ state }) => state === "signedOut");
  expect(session).toMatchObject({ notice: expect.stringContaining("请重新登录") });
  await app.signIn(PUPIL, school.address);
  await app.bridge.call("app.setPresence", { module: "code", visible: true });
  await app.bridge.subscribe("models.accounts", null).until((accounts) => accounts.length > 0);
  await Promise.all([chat.reopen(), workspace.watch()]);
  return true;
}

/** The chores work, and the lists have what is new. They go by the wall clock, so it may not lead. */
async function expectNormalService(scene: Scene, when: string, isLatest: boolean): Promise<void> {
  const { app, chores } = scene;
  for (const chore of ["draft", "memory", "generation", "saving"] as const) {
    const attempt = await chores[chore]();
    expect([await attempt.run(), await attempt.isKept()], `${chore} ${when}`).toEqual([
      undefined,
      true,
    ]);
  }
  const chat = await scene.chat.sibling();
  expect(await chat.turn("现在几点", say("不知道"))).toEqual(["text: 不知道"]);
  const { conversationId } = chat.at;
  const synced = async () => (await app.bridge.call("sync.read", { conversationId })).sent;
  await expect.poll(synced).toContainEqual({ fromUser: false, text: "不知道" });
  const { at } = await OpenWorkspace.create(app);
  const { entries } = await app.bridge.read("sync.watch", null);
  const lists = [
    [conversationId, (await chat.project()).conversations],
    [conversationId, entries.map((entry) => ({ ...entry, id: entry.conversationId }))],
    [at.workspaceId, await app.bridge.call("canvas.list", null)],
  ] as const;
  for (const [id, list] of lists) {
    const own = list.find((item) => item.id === id);
    expect(own, `listed ${when}`).toBeDefined();
    // Times, not places, since the server's are whole seconds and can tie.
    if (isLatest) expect(list[0]?.updatedAt, `first ${when}`).toBe(own?.updatedAt);
  }
}

/** Sets a clock while an answer streams and a video is with the vendor. */
async function jumpDuringWork(scene: Scene, jump: () => void, maySignOut: boolean): Promise<void> {
  const { app, vendor } = scene;
  const workspace = await OpenWorkspace.create(app, VIDEO);
  const [chat, gate] = [await scene.chat.sibling(), crypto.randomUUID()];
  const id = await chat.begin("讲个故事", {
    steps: [{ text: "从前" }, { gate }, { text: "有座山" }],
  });
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "从前");
  const [finish, index] = [vendor.media.hold(), vendor.media.jobs.length];
  const task = await workspace.confirm();
  const { polls } = await vendor.media.job(index, (job) => job.polls > 0);

  jump();
  // The server has then heard, by the new time, that the video is not ready.
  await vendor.media.job(index, (job) => job.polls > polls);
  const wasSignedOut = await carryOn(scene);
  finish();
  vendor.release(gate);

  if (!maySignOut) expect.soft(wasSignedOut, "signed out").toBe(false);
  if (wasSignedOut) await Promise.all([chat.reopen(), workspace.watch()]);
  const [answer] = await chat.linesAfter(id);
  expect.soft(answer).toMatch(wasSignedOut ? /^text.*: 从前/ : /^text: 从前有座山$/);
  expect.soft(await workspace.task(task)).toMatchObject({ status: "done", problem: null });
}

/** In milliseconds, from what it writes on something new. */
async function timeShownBy({ app, chat }: Scene, whose: "host" | "server"): Promise<number> {
  if (whose === "host") return (await (await chat.sibling()).summary()).updatedAt;
  const naming = { workspaceId: crypto.randomUUID(), name: "几点了" };
  return (await app.bridge.call("canvas.name", naming)).updatedAt * 1000;
}

/** Seven days without a touch end a session, and a leap of a year cannot be told from them. */
const JUMPS = [
  { name: "three hours ahead", by: 3 * HOUR },
  { name: "three hours behind", by: -3 * HOUR },
  { name: "a year ahead", by: YEAR, signsOutAtJump: ["host", "server"] },
  { name: "a year behind", by: -YEAR, signsOutWhenSetRight: ["host", "server"] },
  { name: "in 2010", by: TO_2010, signsOutWhenSetRight: ["server"] },
];

test.describe("@slow", () => {
  for (const whose of ["host", "server"] as const) {
    for (const { name, by, signsOutAtJump = [], signsOutWhenSetRight = [] } of JUMPS) {
      test(`the ${whose}'s clock is ${name}, and then right`, async ({ scene }) => {
        const { clocks, vendor, query } = scene;
        await jumpDuringWork(scene, () => clocks[whose].set(by), signsOutAtJump.includes(whose));
        if (whose === "server" && by === 3 * HOUR) {
          // The session lives on, but the gateway's token has expired before the host expects it.
          const [told] = await scene.chat.turn("你好");
          expect(told).toMatch(/^error .*请再发送一次，不用重新登录/);
        }
        await expectNormalService(scene, "by the wrong clock", by > 0);

        const shown = await timeShownBy(scene, whose);
        expect((shown - Date.now()) / 1000 / HOUR, "hours off").toBeCloseTo(by / HOUR, 0);

        await jumpDuringWork(
          scene,
          () => clocks[whose].set(0),
          signsOutWhenSetRight.includes(whose),
        );
        await expectNormalService(scene, "by the right clock", by < 0);

        const [picture, video] = [PRICE.images, PRICE.seconds * VIDEO.duration];
        const paid = query(
          "SELECT amount / 1000 AS points FROM charges WHERE ability <> 'chat' ORDER BY rowid",
        );
        expect(paid.map(({ points }) => Number(points))).toEqual([video, picture, video, picture]);
        expect(vendor.media.billed).toEqual({ images: 2, seconds: 2 * VIDEO.duration });
      });
    }
  }

  test("typos made while the server was a year ahead lock nobody out", async ({ scene }) => {
    const { app, school, clocks } = scene;
    const mistype = () =>
      codeOf(app.signIn({ ...PUPIL, password: "wrong-password" }, school.address));
    clocks.server.set(YEAR);
    for (let typo = 0; typo < 5; typo++) expect(await mistype()).toBe("wrongCredentials");
    expect(await mistype()).toBe("throttled");
    // Right, once the usual five minutes have passed.
    clocks.server.set(6 * 60);
    expect(await complaintOf(app.signIn(PUPIL, school.address))).toBeUndefined();
  });

  test("calls made while the server was a year ahead throttle nobody", async ({ scene }) => {
    const { chat, clocks } = scene;
    clocks.server.set(YEAR);
    await carryOn(scene);
    for (let call = 0; call < CALLS_PER_MINUTE; call++) await chat.finished("你好", say("在"));
    clocks.server.set(0);
    expect(await chat.turn("你好", say("在"))).toEqual(["text: 在"]);
  });

  test("points spent while the server was a year ahead are not this month's", async ({ scene }) => {
    const { admin, clocks, workspace } = scene;
    await admin.changePerson(PUPIL.name, { allowance: PRICE.images });
    clocks.server.set(YEAR);
    await carryOn(scene);
    expect((await workspace.generate()).status).toBe("done");
    clocks.server.set(0);
    expect(await complaintOf(workspace.generate())).toBeUndefined();
    await workspace.until(({ tasks }) => tasks.every(({ status }) => status === "done"));
    expect(await complaintOf(workspace.generate())).toMatch(/^outOfPoints/);
  });
});
