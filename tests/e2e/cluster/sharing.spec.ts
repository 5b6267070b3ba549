// What one node does, the other knows.

import { createPublicKey, randomUUID, verify } from "node:crypto";
import { expect } from "@playwright/test";
import type { Release } from "../../../ui/src/console/contract.ts";
import { Robot } from "../../doubles/robot/index.ts";
import { PUPIL } from "../../host/support/app.ts";
import { designed, fillSlots } from "../../host/support/canvas.ts";
import { publishRelease, releaseOf } from "../../host/support/plugins.ts";
import { createWork, review, sha256, submitVersion } from "../../host/support/publish.ts";
import { otaUrlOf, RobotAgent } from "../../host/support/robot.ts";
import { Bucket, MASTER_KEY, nodeSettings } from "../support/engines.ts";
import { type Env, outcomeOf } from "../support/processes.ts";
import { PRINCIPAL } from "../support/school.ts";
import { onBoth, test } from "./cluster.ts";
import { bytesOf, Design, post, race, tally } from "./requests.ts";

const SLOW = { tag: "@slow" };

test("two nodes migrate an empty database at once, and seed it once", SLOW, async ({ cluster }) => {
  const { database, nodes } = cluster;
  // Both wait here for the table that a migration begins with, and then go at the same instant.
  const release = await database.hold("CREATE TABLE migrations (version BIGINT PRIMARY KEY)");
  const started = cluster.start();
  await database.untilBlocked(2);
  await release();
  await started;

  const replies = await Promise.all([1, 2].map(() => fetch(`${cluster.address}/api/server`)));
  expect(replies.map(({ headers }) => `http://${headers.get("x-upstream")}`).sort()).toEqual(
    nodes.map(({ address }) => address).sort(),
  );
  const ids = await Promise.all(replies.map(async (reply) => (await reply.json()).id));
  expect(await database.query("SELECT id FROM server")).toEqual([{ id: ids[0] }]);
  expect(ids[1]).toBe(ids[0]);

  const pupil = await cluster.enrol(PUPIL);
  const starters = {
    "/api/museum/prompts": "museum_prompts",
    "/api/learning/projects": "lessons",
    "/api/plugins": "plugin_releases",
  };
  const counts = [];
  for (const [path, table] of Object.entries(starters)) {
    // Neither can finish before the other has found nothing there.
    const release = await database.hold("SELECT FROM tenants FOR UPDATE");
    const lists = onBoth(pupil, (account) => account.ask("GET", path));
    await database.untilBlocked(2);
    await release();
    const [first, second] = await lists;
    expect(second).toEqual(first);
    counts.push((await database.query(`SELECT id FROM ${table}`)).length);
  }
  expect(counts).toEqual([30, 4, 5]);
  await cluster.expectTidy();
});

test("a Canvas event reaches a stream on the other node", SLOW, async ({ cluster, vendor }) => {
  await cluster.start();
  await fillSlots(await cluster.admin(), vendor);
  const [here, there] = await cluster.enrol(PUPIL);
  const design = await Design.create(here);
  const { cursor } = await design.read(there);
  const heard = await onBoth([there, await cluster.signIn(PUPIL)], async (account) => {
    const { body } = await account.fetch("GET", `${design.path}/events?after=${cursor}`);
    const stream = { text: "", ended: Promise.resolve() };
    const write = (text: string) => {
      stream.text += text;
    };
    stream.ended =
      body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write })) ??
      stream.ended;
    return stream;
  });

  vendor.script([designed({ reply: "用水彩来画。", extracted: { style: "水彩" } }, "heard")]);
  await here.ask("POST", `${design.path}/runs`, { operationId: randomUUID(), text: "用水彩" });
  // While the answer is still under way, and so with nothing held back by nginx.
  await onBoth(heard, (stream) => expect.poll(() => stream.text).toContain("用水彩来画。"));
  vendor.release("heard");
  await expect.poll(async () => (await design.read(there)).form.fields.style?.value).toBe("水彩");

  const last = (await design.read(here)).cursor;
  await onBoth(heard, (stream) => expect.poll(() => stream.text).toContain(`id: ${last}\n`));
  await here.ask("DELETE", `${design.path}?name=海报`);
  for (const stream of heard) {
    await stream.ended;
    const ids = [...stream.text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));
    expect(ids).toEqual(
      Array.from({ length: last + 1 - cursor }, (_, index) => cursor + 1 + index),
    );
    expect(stream.text).toContain('"deleted"');
  }
});

test(
  "a robot's code binds once, and changes reach it from the other node",
  SLOW,
  async ({ cluster, vendor }) => {
    await cluster.start();
    await (await cluster.admin()).addVendor(vendor);
    const [pupil, rival] = [
      await cluster.enrol(PUPIL),
      await cluster.enrol({ name: "小刚", password: "xiao-gang-2026" }),
    ];
    const agents = await onBoth([pupil[0], rival[1]], (owner) => RobotAgent.create(owner));
    using robot = new Robot(otaUrlOf(cluster.nodes[0]), { mode: "manual" });
    const code = await robot.code();
    robot.otaUrl = otaUrlOf(cluster.nodes[1]);
    expect(await robot.code()).toBe(code);

    const release = await cluster.database.hold("SELECT FROM robot_codes FOR UPDATE");
    const binding = onBoth(agents, (agent) => agent.bind(code));
    await cluster.database.untilBlocked(2);
    await release();
    const replies = await binding;
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);
    const devices = await cluster.database.query<{ id: string }>("SELECT id FROM robot_devices");
    expect(devices).toHaveLength(1);

    // It talks to the node that its owner does not.
    const [agent, node] = replies[0].ok
      ? [agents[0], cluster.nodes[1]]
      : [agents[1], cluster.nodes[0]];
    const deviceId = devices[0]?.id ?? "";
    robot.otaUrl = otaUrlOf(node);
    expect([await robot.isActivated(), await robot.checkVersion()]).toEqual([true, undefined]);
    const talk = await robot.connect();
    await expect
      .poll(async () => (await agent.overview()).devices[0]?.volume)
      .toBe(robot.tools.volume);
    await agent.change(deviceId, { type: "volume", level: 23 });
    await expect.poll(() => robot.tools.volume).toBe(23);

    await test.step("a newer conversation through nginx ends it, and unbinding ends that", async () => {
      robot.otaUrl = otaUrlOf(cluster);
      await robot.checkVersion();
      const newer = await robot.connect();
      await expect.poll(() => talk.state).toBe("closed");
      vendor.script([{ steps: [{ text: "[happy]二。" }] }]);
      newer.type("一加一等于几");
      expect((await newer.answer()).sentences).toEqual(["二。"]);
      await agent.owner.ask("DELETE", `/api/robot/devices/${deviceId}`);
      await expect.poll(() => newer.state).toBe("closed");
    });
    await cluster.expectTidy();
  },
);

test("a refresh token and a console ticket are good once in all", SLOW, async ({ cluster }) => {
  await cluster.start();
  const [admin, { nodes }] = [await cluster.admin(), cluster];
  const [a, b] = nodes;
  const statusesOf = ({ accessToken }: { accessToken: string }) =>
    tally(
      nodes.map(({ address }) =>
        fetch(`${address}/api/auth/me`, { headers: { authorization: `Bearer ${accessToken}` } }),
      ),
    );
  const login = { username: PRINCIPAL.name, password: PRINCIPAL.password };
  const first = await (await post(a.address, "/api/auth/login", login)).json();
  expect(await statusesOf(first)).toEqual({ 200: 2 });

  // A retry after a lost reply goes to the other node.
  const use = { refreshToken: first.refreshToken, operationId: randomUUID() };
  const [second, repeated] = await onBoth(nodes, async ({ address }) =>
    (await post(address, "/api/auth/refresh", use)).json(),
  );
  expect(repeated).toEqual(second);
  expect([await statusesOf(first), await statusesOf(second)]).toEqual([{ 401: 2 }, { 200: 2 }]);
  const reuse = await post(b.address, "/api/auth/refresh", { ...use, operationId: randomUUID() });
  expect([reuse.status, await statusesOf(second)]).toEqual([401, { 401: 2 }]);

  const ticket = await admin.ask<object>("POST", "/api/auth/ticket");
  const replies = await Promise.all(
    race(nodes, 8, ({ address }) => post(address, "/api/auth/ticket/login", ticket)),
  );
  const opened = await replies
    .find(({ ok }) => ok)
    ?.clone()
    .json();
  expect([await tally(replies), await statusesOf(opened)]).toEqual([
    { 200: 1, 401: 7 },
    { 200: 2 },
  ]);
});

test("either node delivers a plugin that verifies, and shows a work", SLOW, async ({ cluster }) => {
  await cluster.start();
  const [admin, pupil] = [await cluster.enrol(PRINCIPAL), await cluster.enrol(PUPIL)];
  const { release } = await publishRelease(admin[0], releaseOf("poetry", "写诗时使用"));
  await pupil[1].ask("PUT", "/api/plugins/library/poetry");
  for (const [signer, other] of [
    [pupil[0], pupil[1]],
    [pupil[1], pupil[0]],
  ] as const) {
    const { publicKey } = await other.ask<{ publicKey: string }>("GET", "/api/plugins/key");
    const x = Buffer.from(publicKey, "hex").toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    const listed = (await signer.ask<Release[]>("GET", "/api/plugins")).find(
      ({ id }) => id === release.id,
    );
    const zip = await bytesOf(other.fetch("GET", `/api/plugins/releases/${release.id}/archive`));
    const signed = ["makelore-plugin-v1", "poetry", release.version, sha256(zip), zip.length].join(
      "\n",
    );
    expect(
      verify(null, Buffer.from(signed), key, Buffer.from(listed?.signature ?? "", "hex")),
    ).toBe(true);
  }

  const draft = await submitVersion(pupil[1], await createWork(pupil[0]), {
    "index.html": "第一版",
  });
  const work = await review(admin[0], draft);
  const link = work.link ?? "";
  expect(link).toContain(`${cluster.worksAddress}/w/`);
  /** Two requests in a row through nginx, which go to different nodes. */
  const shown = async (version: number) => {
    const replies = [await fetch(`${link}${version}/`), await fetch(`${link}${version}/`)];
    expect(new Set(replies.map(({ headers }) => headers.get("x-upstream"))).size).toBe(2);
    return Promise.all(
      replies.map(async (reply) =>
        reply.ok ? /第.版/.exec(await reply.text())?.[0] : reply.status,
      ),
    );
  };
  expect(await shown(1)).toEqual(["第一版", "第一版"]);
  // Both have the first build in memory by now.
  await review(admin[1], await submitVersion(pupil[0], work, { "index.html": "第二版" }));
  expect([await shown(1), await shown(2)]).toEqual([
    [404, 404],
    ["第二版", "第二版"],
  ]);
  await admin[0].ask("DELETE", `/api/projects/${work.id}`);
  expect(await shown(2)).toEqual([404, 404]);
  await cluster.expectTidy();
});

test("a node with another key or file store is refused", SLOW, async ({ cluster }) => {
  const [first, second] = cluster.nodes;
  const check = async (changes: Env, topic: RegExp) => {
    const program = second.launch(changes);
    const serving = program.firstLine().then(
      () => program.stop(),
      () => {},
    );
    const [{ code, stdout, stderr }] = await Promise.all([outcomeOf(program), serving]);
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringMatching(topic)]);
    expect(stderr.toLowerCase()).not.toContain(MASTER_KEY);
  };
  await using elsewhere = await Bucket.create();
  const otherKey = MASTER_KEY.toUpperCase();
  await first.start();
  await check({ WORKS_MASTER_KEY: otherKey }, /主密钥/);
  // Left to itself, it makes a key file of its own.
  await check({ WORKS_MASTER_KEY: "" }, /主密钥/);
  await check({ WORKS_PLUGIN_SIGNING_KEY: otherKey }, /签名密钥/);
  await check({ WORKS_S3_BUCKET: elsewhere.name }, /文件存储/);
  // The refused have left nothing that keeps a proper node out.
  await second.start();

  await test.step("once all have stopped the settings may change, but not to a folder each", async () => {
    await onBoth(cluster.nodes, ({ program }) => program.stop());
    const s3 = Object.keys(nodeSettings(cluster.database, elsewhere)).filter((name) =>
      name.includes("S3"),
    );
    const changes = {
      ...Object.fromEntries(s3.map((name) => [name, ""])),
      WORKS_MASTER_KEY: otherKey,
    };
    await first.start(changes);
    await check(changes, /文件存储/);
  });
});
