// From a robot's first boot to its token, and who may then use it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { after, describe, test } from "node:test";
import { BOARD, FIRMWARE, Robot, type RobotOptions } from "../doubles/robot/index.ts";
import { eventually } from "./support/eventually.ts";
import { otaUrlOf, pointsUsedBy, RobotAgent, startClassroom } from "./support/robot.ts";

const room = await startClassroom();
after(() => room[Symbol.asyncDispose]());
const { school, vendor, admin, agent } = room;
const otaUrl = otaUrlOf(school);

/** Wrong codes count against whoever types them, so each such case has its own pupil. */
async function agentOf(name: string): Promise<RobotAgent> {
  const pupil = { name, password: "battery-staple-订书钉" };
  await school.addUser(pupil);
  return RobotAgent.create(await school.signIn(pupil));
}

async function deviceOf({ mac }: Robot, owner = agent) {
  return (await owner.overview()).devices.find((device) => device.mac === mac);
}

function checkActivates(name: string, options: RobotOptions, url = otaUrl): void {
  test(`${name} activates, is listed and connects`, async () => {
    using robot = new Robot(url, options);
    await agent.adopt(robot);
    const { agentId, board, firmware, isConnected } = (await deviceOf(robot)) ?? assert.fail();
    assert.deepEqual([agentId, board, firmware, isConnected], [agent.id, BOARD, FIRMWARE, false]);
    const talk = await robot.connect();
    await eventually(() => deviceOf(robot)).toMatchObject({ isConnected: true });
    talk.hangUp();
    await eventually(() => deviceOf(robot)).toMatchObject({ isConnected: false });
  });
}

describe("activation", { concurrency: 4 }, () => {
  checkActivates("a robot", {});
  checkActivates("a robot with a serial number", { serialNumber: "SN-0123456789ABCDEF" });
  checkActivates("py-xiaozhi", { isPython: true });
  checkActivates("a robot on a network with a quote in its name", { ssid: '小明的"家"' });
  checkActivates("a robot whose address has no last slash", {}, otaUrl.slice(0, -1));

  test("each robot has six digits of its own, the same at every check", async () => {
    const robots = Array.from({ length: 5 }, () => new Robot(otaUrl));
    const codes = () => Promise.all(robots.map((robot) => robot.code()));
    const first = await codes();
    assert.match(first.join(" "), /^(\d{6} ?){5}$/);
    assert.equal(new Set(first).size, 5);
    assert.deepEqual(await codes(), first);
    assert.equal(await robots[0]?.isActivated(), false);
  });

  test("a code works once, however it is typed, and a retry is safe", async () => {
    const [robot, deviceId, other] = [new Robot(otaUrl), randomUUID(), await agentOf("小刚")];
    const code = await robot.code();
    const wide = code.replace(/\d/g, (digit) => `${String.fromCharCode(0xff10 + Number(digit))} `);
    const tries = [
      await agent.bind(wide, deviceId),
      await agent.bind(code, deviceId),
      await other.bind(code),
    ];
    assert.deepEqual(
      tries.map(({ status }) => status),
      [200, 200, 404],
    );
    assert.equal((await deviceOf(robot))?.id, deviceId);
    assert.deepEqual((await other.overview()).devices, []);
  });

  test("an expired code binds nothing, and the robot is given one that does", async () => {
    using robot = new Robot(otaUrl);
    const [code, pupil] = [await robot.code(), await agentOf("小芳")];
    // The program's clock cannot be set, so the code is made an hour older.
    using database = new DatabaseSync(join(school.dataDir, "works.db"), { timeout: 60_000 });
    database
      .prepare("UPDATE robot_codes SET expires_at = expires_at - 3600 WHERE code = ?")
      .run(code);
    assert.match(await (await pupil.bind(code)).text(), /notFound.*过期/);
    await pupil.adopt(robot);
    await robot.connect();
  });

  test("what is not six digits is explained, and counts as no guess", async () => {
    const pupil = await agentOf("小军");
    for (const typed of ["", "12345", "1234567", "12345六", "abcdef", "Xiaozhi-1A2B"])
      assert.match(await (await pupil.bind(typed)).text(), /invalidInput.*6 位数字/, typed);
    await pupil.adopt(new Robot(otaUrl));
  });

  test("a browser that opens the robots' address is told what it is for", async () => {
    assert.match(await (await fetch(otaUrl)).text(), /机器人配网页面/);
  });

  test("an erased robot needs a new code, and then keeps its place", async () => {
    using robot = new Robot(otaUrl);
    const deviceId = await agent.adopt(robot);
    robot.erase();
    assert.equal(await agent.adopt(robot), deviceId);
    await robot.connect();
  });

  test("another client with the same MAC gets no token, and the robot goes on working", async () => {
    using robot = new Robot(otaUrl);
    await agent.adopt(robot);
    const { clientId } = robot;
    const websocket = { ...robot.websocket };
    robot.erase();
    await robot.code();
    assert.notEqual(robot.websocket.token, websocket.token);
    assert.equal(await robot.isActivated(), false);
    Object.assign(robot, { clientId, websocket });
    await robot.connect();
    assert.equal(await robot.checkVersion(), undefined);
  });

  test("unbinding ends the conversation, and the next boot shows a code", async () => {
    using robot = new Robot(otaUrl);
    const deviceId = await agent.adopt(robot);
    const talk = await robot.connect();
    await admin.ask("DELETE", `/api/robot/devices/${deviceId}`);
    await talk.closed();
    await assert.rejects(robot.connect(), /401/);
    await (await agentOf("小丽")).adopt(robot);
    await robot.connect();
    assert.equal(await deviceOf(robot), undefined);
  });

  test("a second connection replaces the first", async () => {
    const [first, second] = [await room.robot.connect(), await room.robot.connect()];
    await first.closed();
    assert.notEqual(second.state, "closed");
    assert.equal((await deviceOf(room.robot))?.isConnected, true);
  });
});

test("no token, a wrong one and another robot's are refused, and cost nothing", async () => {
  const [unbound, bound] = [new Robot(otaUrl), new Robot(otaUrl)];
  await unbound.code();
  await agent.adopt(bound);
  const others = room.robot.websocket.token;
  for (const robot of [unbound, bound]) {
    for (const token of ["", "test-token", admin.token, others]) {
      robot.websocket = { ...room.robot.websocket, token };
      await assert.rejects(robot.connect(), /401/);
    }
  }
  assert.deepEqual([vendor.heard, vendor.spoken, await pointsUsedBy(admin)], [[], [], 0]);
});

test("a wrong code may be the vendor's, and after a few even the right one must wait", async () => {
  const [robot, guesser] = [new Robot(otaUrl), await agentOf("小强")];
  const code = await robot.code();
  const wrong = () => guesser.bind(code === "000000" ? "000001" : "000000");
  assert.match(await (await wrong()).text(), /notFound.*(厂商|官方|xiaozhi\.me)/);
  let tries = 1;
  while (tries < 30 && (await wrong()).status === 404) tries++;
  assert.equal((await guesser.bind(code)).status, 429);
  assert.equal(await robot.isActivated(), false);
  assert.ok((await agent.bind(code)).ok, "a classmate is not held up");
});
