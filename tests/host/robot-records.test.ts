// What a conversation leaves behind, and whose it is: points, history and memory.

import assert from "node:assert/strict";
import { describe } from "node:test";
import { systemPromptOf } from "../doubles/model/index.ts";
import { Robot } from "../doubles/robot/index.ts";
import { PRINCIPAL } from "../e2e/support/school.ts";
import { PUPIL } from "./support/app.ts";
import type { RobotDay, Usage } from "./support/bridge.ts";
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

/** Points by ability, where there are any. */
async function spending({ admin }: Classroom): Promise<Record<string, number>> {
  const { days } = await admin.ask<Usage>("GET", "/api/usage?days=2");
  const spent: Record<string, number> = {};
  for (const { ability, points } of days)
    if (points > 0) spent[ability] = (spent[ability] ?? 0) + points;
  return spent;
}

describe("a robot's records", { concurrency: true }, () => {
  inClassroom("a turn is charged for recognition, model and speech", MANUAL, async (room) => {
    const steps = [{ text: "[happy]今天是晴天。出去玩。" }];
    room.vendor.script([{ steps, usage: { input: 1000, output: 500 } }]);
    await (await room.robot.connect()).ask();
    // At the usual prices: two seconds, those tokens and ten characters.
    await eventually(() => spending(room)).toEqual({
      transcription: 0.034,
      chat: 0.7,
      speech: 0.08,
    });
  });

  inClassroom("calls that fail are not charged", MANUAL, async (room) => {
    room.vendor.broken.add("transcription").add("speech");
    await (await room.robot.connect()).ask();
    assert.deepEqual(await spending(room), {});
  });

  inClassroom("with no points no vendor is asked, until there are more", MANUAL, async (room) => {
    await room.admin.changePerson(PRINCIPAL.name, { allowance: 0 });
    const [talk, asked] = [await room.robot.connect(), await room.vendor.requests()];
    assert.match((await talk.ask()).sentences.join(""), /设计点用完了/);
    assert.deepEqual(await room.vendor.requests(), asked);
    await room.admin.changePerson(PRINCIPAL.name, { allowance: 100 });
    room.script("现在呢", "[happy]好的。");
    assert.deepEqual((await talk.ask()).sentences, ["好的。"]);
  });

  const limited = { ...MANUAL, school: { limits: { model_calls_per_minute: 3 } } };
  inClassroom("a teacher's robots do not share one person's call limit", limited, async (room) => {
    using second = new Robot(room.robot.otaUrl, MANUAL.robot);
    await room.agent.adopt(second);
    await converse(room, "第一问");
    await converse({ ...room, robot: second }, "第二问");
  });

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
    await agent.change(deviceId, { type: "rename", alias: "小刚的" });
    const days = await borrower.owner.ask<RobotDay[]>("GET", `${borrower.path}/days`);
    assert.match(days[0]?.deviceName ?? "", /^机器人 /);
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

  inClassroom("robots that hang up together pay for one summary", remembering, async (room) => {
    const { agent, vendor } = room;
    using second = new Robot(room.robot.otaUrl, MANUAL.robot);
    await agent.adopt(second);
    const talks = [await room.robot.connect(), await second.connect()];
    const summary = [{ gate: "summary" }, { text: "他们养猫。" }];
    room.script("我养了一只猫", "真好。", "真好。", summary, summary);
    await Promise.all(talks.map((talk) => talk.ask()));
    await agent.untilTurns(2);
    for (const talk of talks) talk.hangUp();
    const idle = { isConnected: false };
    await eventually(() => agent.overview()).toMatchObject({ devices: [idle, idle] });
    vendor.release("summary");
    await eventually(() => agent.overview()).toMatchObject({ agents: [{ memory: "他们养猫。" }] });
    const summaries = await vendor.sent((request) => systemPromptOf(request).includes("整理记忆"));
    assert.equal(summaries.length, 1);
  });

  inClassroom("closing the module ends a conversation, and refuses more", {}, async (room) => {
    const talk = await room.robot.connect();
    await room.admin.changePerson(PRINCIPAL.name, { switches: { robot: false } });
    await talk.closed();
    await assert.rejects(room.robot.connect(), /40[13]/);
  });
});
