// A node dies, freezes or is restarted, or the database goes away, and the work still gets done once.

import { expect } from "@playwright/test";
import { CLIP } from "../../doubles/media/index.ts";
import { Robot } from "../../doubles/robot/index.ts";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import { PUPIL } from "../../host/support/app.ts";
import { fillSlots } from "../../host/support/canvas.ts";
import { png } from "../../host/support/files.ts";
import { otaUrlOf, pointsUsedBy, RobotAgent } from "../../host/support/robot.ts";
import { PRICE, VIDEO } from "../../host/support/workspace.ts";
import type { Account } from "../support/account.ts";
import { Cable } from "./cable.ts";
import { type Cluster, onBoth, test } from "./cluster.ts";
import { bytesOf, CHINESE, complete, Design, post, race, tally } from "./requests.ts";

const SLOW = { tag: "@slow" };

/** Each has one video, which was ordered once and charged once. */
async function expectVideos(
  { database }: Cluster,
  { media }: VendorDouble,
  owner: Account,
  designs: Design[],
): Promise<void> {
  for (const design of designs)
    expect((await design.works(owner)).map((bytes) => bytes.equals(CLIP))).toEqual([true]);
  expect([media.jobs.length, media.billed.seconds]).toEqual([
    designs.length,
    designs.length * VIDEO.duration,
  ]);
  const charge = { state: "settled", amount: VIDEO.duration * PRICE.seconds * 1000 };
  expect(await database.query("SELECT state, amount FROM charges WHERE ability = 'video'")).toEqual(
    designs.map(() => charge),
  );
}

async function expectUnavailable(reply: Response, storeName: string): Promise<void> {
  const text = await reply.text();
  expect([reply.status, text], reply.url).toEqual([503, expect.stringMatching(CHINESE)]);
  expect(text).not.toContain(storeName);
}

/** Leaves the node of `owner` halfway through one video's download, and waiting for another. */
async function startTwoVideos({ media }: VendorDouble, owner: Account) {
  const releases = [media.hold("download"), media.hold("running", 1)];
  const [fetched, awaited] = [await Design.create(owner, VIDEO), await Design.create(owner, VIDEO)];
  await fetched.confirm(owner);
  await media.job(0, ({ downloads }) => downloads > 0);
  await awaited.confirm(owner);
  await media.job(1, ({ polls }) => polls > 0);
  const release = () => {
    for (const one of releases) one();
  };
  return { fetched, awaited, release };
}

test(
  "a quote that is confirmed on both nodes is ordered once",
  SLOW,
  async ({ cluster, vendor }) => {
    await cluster.start();
    await fillSlots(await cluster.admin(), vendor);
    const pupil = await cluster.enrol(PUPIL);
    const designs = await Promise.all(race(pupil, 6, (it) => Design.create(it, VIDEO)));
    const confirming = designs.map(async (design) => {
      const quote = await design.quote(pupil[0]);
      const tasks = await Promise.all(race(pupil, 4, (it) => design.confirm(it, quote)));
      return new Set(tasks.map(({ id }) => id)).size;
    });
    expect(await Promise.all(confirming)).toEqual(designs.map(() => 1));
    await expectVideos(cluster, vendor, pupil[1], designs);
    expect(vendor.media.jobs.map(({ downloads }) => downloads)).toEqual(designs.map(() => 1));
    await cluster.expectTidy();
  },
);

test(
  "a killed node's videos are finished, and its call refunded",
  SLOW,
  async ({ cluster, vendor }) => {
    await cluster.start();
    await fillSlots(await cluster.admin(), vendor);
    const [[doomed], pupil] = [await cluster.enrol(PUPIL), await cluster.signIn(PUPIL)];
    const { fetched, awaited, release } = await startTwoVideos(vendor, doomed);
    vendor.script([{ steps: [{ text: "从前" }, { gate: "never" }] }]);
    const answer = await complete(doomed, "讲个故事", { stream: true });

    await cluster.nodes[0].program.stop("SIGKILL");
    await expect(answer.text()).rejects.toThrow();
    // Spares the test the two minutes for which a reservation is believed.
    await cluster.database.execute(
      "UPDATE charges SET expires_at = expires_at - 120 WHERE ability = 'chat'",
    );
    release();
    await expectVideos(cluster, vendor, pupil, [fetched, awaited]);
    await expect
      .poll(() => pointsUsedBy(pupil), { timeout: 90_000 })
      .toBe(2 * VIDEO.duration * PRICE.seconds);
    await cluster.expectTidy();
  },
);

test(
  "a frozen node loses its videos, and adds nothing when it thaws",
  SLOW,
  async ({ cluster, vendor }) => {
    const { database, nodes } = cluster;
    await cluster.start();
    await fillSlots(await cluster.admin(), vendor);
    const [frozen, pupil] = await cluster.enrol(PUPIL);
    const { fetched, awaited, release } = await startTwoVideos(vendor, frozen);

    // It stops inside a transaction. As after a power cut, PostgreSQL is not told.
    const unlock = await database.hold(
      `SELECT FROM canvas_workspaces WHERE id = '${awaited.id}' FOR UPDATE`,
    );
    await database.untilBlocked(1);
    nodes[0].program.child.kill("SIGSTOP");
    await unlock();
    release();
    await expectVideos(cluster, vendor, pupil, [fetched, awaited]);

    nodes[0].program.child.kill("SIGCONT");
    await expectVideos(cluster, vendor, frozen, [fetched, awaited]);
    // It stops only when all that it had begun has ended.
    await nodes[0].program.stop();
    await expectVideos(cluster, vendor, pupil, [fetched, awaited]);
    await cluster.expectTidy();
  },
);

test("PostgreSQL goes away, and comes back with no restart", SLOW, async ({ cluster, vendor }) => {
  await using cable = await Cable.to(cluster.database.url);
  await cluster.start({ WORKS_DATABASE_URL: cable.url });
  const admin = await cluster.admin();
  await admin.addVendor(vendor);
  await fillSlots(admin, vendor);
  await cluster.addUser(PUPIL);
  const pupil = await cluster.signIn(PUPIL);
  const { fetched, awaited, release } = await startTwoVideos(vendor, pupil);
  const agent = await RobotAgent.create(admin);
  using robot = new Robot(otaUrlOf(cluster), { mode: "manual" });
  const deviceId = await agent.adopt(robot);
  const talk = await robot.connect();

  await cable.unplug();
  release();
  const login = { username: PUPIL.name, password: PUPIL.password };
  // The first round meets broken connections, and the second none at all.
  for (let round = 0; round < 2; round++) {
    const replies = await Promise.all([
      ...cluster.nodes.map(({ address }) => fetch(`${address}/healthz`)),
      pupil.fetch("GET", fetched.path),
      complete(pupil, "在吗"),
      post(cluster.address, "/api/auth/login", login),
      fetch(`${cluster.worksAddress}/w/0123456789abcdef/`),
    ]);
    for (const reply of replies) await expectUnavailable(reply, cluster.database.name);
  }

  await cable.plug();
  await onBoth(cluster.nodes, ({ address }) =>
    expect.poll(async () => (await fetch(`${address}/healthz`)).status).toBe(200),
  );
  await expectVideos(cluster, vendor, pupil, [fetched, awaited]);
  await agent.change(deviceId, { type: "volume", level: 23 });
  await talk.until(() => robot.tools.volume === 23);
  await cluster.signIn(PUPIL);
  await cluster.expectTidy();
});

test("S3 goes away, and comes back with no restart", SLOW, async ({ cluster, vendor }) => {
  await using cable = await Cable.to(cluster.bucket.endpoint);
  await cluster.start({ WORKS_S3_ENDPOINT: cable.url });
  await fillSlots(await cluster.admin(), vendor);
  await cluster.addUser(PUPIL);
  const pupil = await cluster.signIn(PUPIL);
  const { fetched, awaited, release } = await startTwoVideos(vendor, pupil);
  const picture = (id: string) => `${fetched.path}/assets/${id}?name=cat.png`;
  await pupil.ask("PUT", picture("before"), png(8));

  await cable.unplug();
  release();
  const retry = () => [
    pupil.fetch("GET", picture("before")),
    pupil.fetch("PUT", picture("during"), png(8)),
    pupil.fetch("GET", "/api/learning/projects"),
  ];
  for (const reply of await Promise.all(retry()))
    await expectUnavailable(reply, cluster.bucket.name);
  expect((await pupil.fetch("GET", "/api/points")).status).toBe(200);

  await cable.plug();
  expect(await tally(retry())).toEqual({ 200: 3 });
  await expectVideos(cluster, vendor, pupil, [fetched, awaited]);
  await cluster.expectTidy();
});

test(
  "requests that have reached a busy node are answered before it stops",
  SLOW,
  async ({ cluster }) => {
    await cluster.start();
    const [admin, [{ program }]] = [await cluster.admin(), cluster.nodes];
    program.child.kill("SIGSTOP");
    let answered = 0;
    // nginx sends no POST a second time.
    const replies = race([admin], 16, (it) =>
      it.fetch("POST", "/api/auth/ticket").finally(() => answered++),
    );
    await expect.poll(() => answered).toBe(8);
    const stopped = program.stop();
    program.child.kill("SIGCONT");
    expect(await tally(replies)).toEqual({ 200: 16 });
    await stopped;
  },
);

test("a rolling restart fails no request and cuts no answer", SLOW, async ({ cluster, vendor }) => {
  const roomy = {
    WORKS_LIMITS_REQUESTS_PER_MINUTE: "100000",
    WORKS_LIMITS_MODEL_CALLS_PER_MINUTE: "100000",
  };
  await cluster.start(roomy);
  await fillSlots(await cluster.admin(), vendor);
  const [direct, pupil] = [await cluster.enrol(PUPIL), await cluster.signIn(PUPIL)];
  const finishVideo = vendor.media.hold();
  const design = await Design.create(direct[0], VIDEO);
  await design.confirm(direct[0]);
  await vendor.media.job(0, ({ polls }) => polls > 0);

  vendor.script([
    { when: "在吗", repeats: true, steps: [{ text: "在的，请讲。", chunk: 1, delayMs: 20 }] },
  ]);
  const failures: string[] = [];
  let [answers, isOver] = [0, false];
  const traffic = Array.from({ length: 3 }, async () => {
    while (!isOver) {
      try {
        await design.read(pupil);
        expect(String(await bytesOf(complete(pupil, "在吗", { stream: true })))).toContain(
          "[DONE]",
        );
        answers++;
      } catch (error) {
        failures.push(String(error));
      }
    }
  });
  const moreAnswers = () => expect.poll(() => answers).toBeGreaterThan(answers + 5);

  try {
    for (const index of [0, 1] as const) {
      const [node, gate] = [cluster.nodes[index], `restart ${index}`];
      vendor.script([{ when: "故事", steps: [{ text: "从前" }, { gate }, { text: "有座山" }] }]);
      const story = await complete(direct[index], "讲个故事", { stream: true });
      const stopped = node.program.stop();
      await moreAnswers();
      vendor.release(gate);
      expect(await story.text()).toMatch(/有座山.*\[DONE\]/s);
      await stopped;
      expect(node.program.child.exitCode).toBe(0);
      await node.start(roomy);
      await moreAnswers();
    }
  } finally {
    isOver = true;
    await Promise.all(traffic);
  }
  expect(failures).toEqual([]);
  finishVideo();
  await expectVideos(cluster, vendor, pupil, [design]);
  await cluster.expectTidy();
  const paid = await cluster.database.query("SELECT id FROM charges WHERE ability = 'chat'");
  expect([paid.length, (await vendor.sent(() => true)).length]).toEqual([answers + 2, answers + 2]);
});
