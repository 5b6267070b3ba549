// What a conversation leaves behind, and whose it is: points, history and memory.

import assert from "node:assert/strict";
import { describe } from "node:test";
import { systemPromptOf } from "../doubles/model/index.ts";
import { PRINCIPAL } from "../e2e/support/school.ts";
import { PUPIL } from "./support/app.ts";
import type { RobotDay } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { type Classroom, inClassroom, pointsUsedBy, RobotAgent } from "./support/robot.ts";

const MANUAL = { robot: { mode: "manual" } } as const;

/** A conversation of one turn for each question. */
async function converse({ robot, script }: Classroom, ...questions: string[]): Promise<void> {
  const talk = await robot.connect();
  for (const question of questions) {
    script(question, "[happy]好的。");
    assert.deepEqual((await talk.ask()).sentences, ["好的。"]);
  }
  talk.hangUp();
}

async function pupilsAgent({ school }: Classroom): Promise<RobotAgent> {
  await school.addUser({ ...PUPIL, class: "三年二班" });
  return RobotAgent.create(await school.signIn(PUPIL), { name: "恐龙", persona: "你是一只恐龙。" });
}

async function lastPrompt({ vendor }: Classroom, question: string): Promise<string> {
  const asked = await vendor.sent(({ messages }) => messages.at(-1)?.content === question);
  return systemPromptOf(asked.at(-1) ?? assert.fail("the model was not asked"));
}

describe("a robot's records", { concurrency: true }, () => {
  inClassroom("a lent robot is the pupil's, at the pupil's cost", MANUAL, async (room) => {
    const { agent, admin, deviceId, robot } = room;
    const [borrower, before] = [await pupilsAgent(room), await robot.connect()];
    await agent.change(deviceId, { type: "lend", agentId: borrower.id });
    await before.closed();
    await converse(room, "你是谁");
    assert.match(await lastPrompt(room, "你是谁"), /你是一只恐龙。/);
    await borrower.untilTurns(1);
    assert.ok((await pointsUsedBy(borrower.owner)) > 0);
    assert.deepEqual([await pointsUsedBy(admin), await agent.turns()], [0, []]);
    assert.equal((await borrower.overview()).devices[0]?.lentBy, PRINCIPAL.name);

    await assert.rejects(borrower.change(deviceId, { type: "rename", alias: "我的" }), /: 40[34]/);
    await assert.rejects(
      borrower.owner.ask("DELETE", `/api/robot/devices/${deviceId}`),
      /: 40[34]/,
    );
    await agent.change(deviceId, { type: "return" });
    assert.deepEqual((await borrower.overview()).devices, []);
    await converse(room, "现在呢");
    assert.match(await lastPrompt(room, "现在呢"), /科学伙伴/);
    assert.ok((await pointsUsedBy(admin)) > 0);
  });

  inClassroom("a moved robot speaks as its new agent", MANUAL, async (room) => {
    const { agent, admin, deviceId } = room;
    const other = await RobotAgent.create(admin, { persona: "你是一位诗人。" });
    await assert.rejects(admin.ask("DELETE", agent.path), /conflict/);
    await agent.change(deviceId, { type: "move", agentId: other.id });
    await admin.ask("DELETE", agent.path);
    await converse(room, "你是谁");
    assert.match(await lastPrompt(room, "你是谁"), /你是一位诗人。/);
  });

  inClassroom("history is by device and day, and only its owner's", MANUAL, async (room) => {
    const { agent, admin, deviceId } = room;
    await agent.change(deviceId, { type: "rename", alias: "一号机" });
    await converse(room, "第一问", "第二问");
    const [first = assert.fail(), second] = await agent.untilTurns(2);
    const { heard, reply, emotion, interrupted, problem, timings } = first;
    assert.deepEqual(
      [heard, reply, emotion, interrupted, problem],
      ["第一问", "好的。", "happy", false, null],
    );
    assert.ok(Object.values(timings).every((ms) => typeof ms === "number"));

    await admin.ask("DELETE", `/api/robot/devices/${deviceId}`);
    const days = () => admin.ask<RobotDay[]>("GET", `${agent.path}/days`);
    const [oldest = assert.fail()] = (await days()).toReversed();
    assert.equal(oldest.deviceId, deviceId);
    const turnsOn = ({ day }: RobotDay) => `${agent.path}/turns?deviceId=${deviceId}&day=${day}`;
    const { owner: pupil } = await pupilsAgent(room);
    for (const method of ["GET", "DELETE"])
      await assert.rejects(pupil.ask(method, turnsOn(oldest)), /: 40[34]/);

    await admin.ask("DELETE", `${turnsOn(oldest)}&turnId=${first.id}`);
    assert.deepEqual(await agent.turns(), [second]);
    await admin.ask("DELETE", turnsOn((await days())[0] ?? assert.fail()));
    assert.deepEqual(await days(), []);
  });

  const remembering = { ...MANUAL, agent: { remembers: true } };
  inClassroom(
    "the next conversation remembers, until that is cleared",
    remembering,
    async (room) => {
      const { agent, admin, vendor, robot } = room;
      const saved = async () => (await agent.overview()).agents[0] ?? assert.fail();
      const setMemory = (text: string, revision: number) =>
        admin.ask("PUT", `${agent.path}/memory`, { text, revision });
      const { memoryRevision: stale } = await saved();
      const talk = await robot.connect();
      room.script("我养了一只猫", "[happy]真好。", "主人有一只猫。");
      await talk.ask();
      talk.hangUp();
      await eventually(saved).toMatchObject({ memory: "主人有一只猫。" });
      await assert.rejects(setMemory("主人有一只狗。", stale), /conflict/);

      // This time the summary is still being written when the memory is cleared.
      const next = await robot.connect();
      room.script("我养了什么", "[happy]猫。", [{ gate: "summary" }, { text: "主人爱猫。" }]);
      await next.ask();
      assert.match(await lastPrompt(room, "我养了什么"), /主人有一只猫。/);
      const asked = (await vendor.requests()).length;
      next.hangUp();
      await vendor.requests(asked + 1);
      await setMemory("", (await saved()).memoryRevision);
      vendor.release("summary");
      await converse(room, "还记得吗");
      assert.doesNotMatch(await lastPrompt(room, "还记得吗"), /主人.*猫/);
      assert.doesNotMatch((await saved()).memory, /猫/);
    },
  );

  inClassroom("closing the module ends a conversation, and refuses more", {}, async (room) => {
    const talk = await room.robot.connect();
    await room.admin.changePerson(PRINCIPAL.name, { switches: { robot: false } });
    await talk.closed();
    await assert.rejects(room.robot.connect(), /40[13]/);
  });
});
