// What a robot says and does, and what it says when a provider fails.

import assert from "node:assert/strict";
import { describe } from "node:test";
import { type Step, systemPromptOf, textOf, toolNames } from "../doubles/model/index.ts";
import { type Answer, decode, type Talk } from "../doubles/robot/index.ts";
import type { RobotOptions } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { type Classroom, inClassroom, type Round } from "./support/robot.ts";

/** Letting go of the button needs no pause. */
const MANUAL = { robot: { mode: "manual" } } as const;
const SET_VOLUME = "self.audio_speaker.set_volume";

function call(name: string, args: object = {}): Step {
  return { tool: name.replaceAll(".", "_"), args };
}

/** Returns once the server has asked for the robot's status, which follows the list of tools. */
async function connect({ robot }: Classroom): Promise<Talk> {
  const talk = await robot.connect();
  await talk.until(() => robot.tools.calls.length > 0);
  return talk;
}

async function answerTo(room: Classroom, ...rounds: Round[]): Promise<Answer> {
  room.script("你好呀", ...rounds);
  return (await connect(room)).ask();
}

function actionsOf({ robot }: Classroom) {
  return robot.tools.calls.filter(({ name }) => name !== "self.get_device_status");
}

async function lastRequest({ vendor }: Classroom) {
  return (await vendor.sent(({ stream }) => stream === true)).at(-1) ?? assert.fail("no request");
}

function checkApology(name: string, fail: (room: Classroom) => unknown, code?: string): void {
  inClassroom(`${name} is an apology, and the robot listens again`, {}, async (room) => {
    const talk = await room.robot.connect();
    await fail(room);
    room.script("你好呀", "[happy]你好。");
    const { sentences, packets } = await talk.ask();
    assert.ok(decode(packets).pcm.some((byte) => byte !== 0));
    assert.match(sentences.at(-1) ?? "", /^[^a-z{]+$/i);
    assert.notEqual(sentences.at(-1), "你好。");
    assert.deepEqual([talk.state, talk.dropped], ["listening", 0]);
    const [turn] = await room.agent.untilTurns(1);
    assert.match(turn?.problem?.message ?? "", /\p{Script=Han}/u);
    if (code) assert.equal(turn?.problem?.code, code);
  });
}

describe("a robot's answers", { concurrency: 8 }, () => {
  // First, since they wait out the server's patience while the others run.
  checkApology("recognition hanging", ({ vendor }) => vendor.holdTranscripts());
  checkApology("the model hanging", ({ script }) => script("你好呀", [{ gate: "never" }]));

  inClassroom("only words are spoken, and the emotion is shown", MANUAL, async (room) => {
    const talk = await connect(room);
    const check = async (steps: Step[], emotion: string | undefined, words: string) => {
      room.script("你好呀", steps);
      const before = room.vendor.spoken.length;
      const { sentences, emotions } = await talk.ask();
      const spoken = room.vendor.spoken.slice(before).map(({ text }) => text);
      assert.equal(sentences.join("").replace(/\s/g, ""), words);
      assert.deepEqual(spoken.toSorted(), sentences.toSorted());
      if (emotion) assert.equal(emotions.at(-1), emotion);
    };
    const slowly = (text: string) => ({ text, chunk: 1 });
    await check([{ reasoning: "先想一想。" }, slowly("[sad]真可惜。")], "sad", "真可惜。");
    await check([slowly("<think>先想。</think>[cool]是3.14。")], "cool", "是3.14。");
    await check(
      [slowly('[overjoyed]**注意：**看`灯`。\n```json\n{"a": 1}\n```\n- [好](http://a.test)。')],
      undefined,
      "注意：看灯。好。",
    );
  });

  inClassroom("the model has the persona and the last turn", MANUAL, async (room) => {
    await room.agent.save({ persona: "你是一只恐龙。", model: "qwen3.8-max", voice: "Ethan" });
    const talk = await connect(room);
    room.script("我叫小红", "[happy]你好。");
    await talk.ask();
    room.script("我叫什么", "[happy]小红。");
    await talk.ask();
    const request = await lastRequest(room);
    assert.match(systemPromptOf(request), /你是一只恐龙。/);
    assert.match(request.messages.slice(1).map(textOf).join("|"), /我叫小红\|.*你好。\|我叫什么/);
    assert.deepEqual([request.model, room.vendor.spoken[0]?.voice], ["qwen3.8-max", "Ethan"]);
  });

  inClassroom("a typed question is answered", { robot: { isPython: true } }, async (room) => {
    const talk = await room.robot.connect();
    room.script("一加一等于几", "[happy]二。");
    talk.type("一加一等于几");
    assert.deepEqual([(await talk.answer()).sentences, room.vendor.heard], [["二。"], []]);
  });

  inClassroom("a tool's result and its error both reach the model", MANUAL, async (room) => {
    const { sentences } = await answerTo(
      room,
      [call(SET_VOLUME, { volume: 300 })],
      [call(SET_VOLUME, { volume: 30 })],
      "[happy]调好了。",
    );
    assert.deepEqual([sentences, room.robot.tools.volume], [["调好了。"], 30]);
    const results = (await lastRequest(room)).messages.filter(({ role }) => role === "tool");
    assert.match(results.map(textOf).join("|"), /allowed range.*\|.*true/);
    const [turn] = await room.agent.untilTurns(1);
    assert.match(turn?.tools.join("") ?? "", /音量/);
  });

  const tools = [
    { name: "self.lamp.turn_on" },
    { name: "self.dog.reset_wifi" },
    { name: "self.lamp.calibrate", isForUser: true },
  ];
  inClassroom("only allowed tools are offered, or run", { robot: { tools } }, async (room) => {
    const forbidden = [
      call("self.reboot"),
      call("self.upgrade_firmware", { url: `${room.vendor.origin}/firmware.bin` }),
      call("self.system.reconfigure_wifi"),
      call("self.disp.network"),
      call("self.dog.reset_wifi"),
      call("self.lamp.calibrate"),
      { tool: "self.reboot", args: {} },
    ];
    const { sentences } = await answerTo(room, forbidden, [call("self.lamp.turn_on")], "开了。");
    assert.deepEqual(sentences, ["开了。"]);
    assert.deepEqual(actionsOf(room), [{ name: "self.lamp.turn_on", arguments: {} }]);
    assert.deepEqual(toolNames(await lastRequest(room)).toSorted(), [
      "self_audio_speaker_set_volume",
      "self_get_device_status",
      "self_lamp_turn_on",
      "self_screen_set_brightness",
      "self_screen_set_theme",
    ]);
  });

  const stuck = { robot: { tools: [{ name: "self.dog.sit", isStuck: true }] } };
  inClassroom("a tool that never answers is a failure for the model", stuck, async (room) => {
    const { sentences } = await answerTo(room, [call("self.dog.sit")], "[sad]我动不了。");
    assert.deepEqual(sentences, ["我动不了。"]);
    assert.match(textOf((await lastRequest(room)).messages.at(-1) ?? assert.fail()), /没有回应/);
  });

  const english = { ...MANUAL, agent: { language: "en" } } as const;
  inClassroom("an English agent listens, answers and apologises in it", english, async (room) => {
    // DashScope works the language out by itself.
    const draft = { provider: "custom", baseUrl: room.vendor.baseUrl, apiKey: room.vendor.key };
    await room.admin.ask("PUT", "/api/admin/vendors/whisper", draft);
    await room.admin.pick("transcription", { vendorId: "whisper", model: "whisper-1" });
    room.vendor.script([{ repeats: true, error: { status: 500, body: "upstream exploded" } }]);
    const { sentences } = await (await connect(room)).ask();
    assert.match(sentences.join(" "), /^Sorry, [ -~]+$/);
    assert.doesNotMatch(sentences.join(" "), /upstream/);
    assert.equal(room.vendor.heard[0]?.language, "en");
    assert.match(systemPromptOf(await lastRequest(room)), /Answer in English/);
  });

  inClassroom("once the vendor is back, the same conversation goes on", {}, async (room) => {
    const talk = await room.robot.connect();
    room.vendor.broken.add("transcription");
    assert.deepEqual((await talk.ask()).emotions, ["sad"]);
    room.vendor.broken.clear();
    room.script("你好呀", "[happy]你好。");
    assert.deepEqual((await talk.ask()).sentences, ["你好。"]);
  });

  inClassroom("the third apology in a row ends the conversation", MANUAL, async (room) => {
    const talk = await room.robot.connect();
    room.vendor.broken.add("transcription");
    for (let count = 0; count < 3; count++) assert.deepEqual((await talk.ask()).emotions, ["sad"]);
    await talk.closed();
  });

  inClassroom("questions that the vendor refuses end nothing", MANUAL, async (room) => {
    const talk = await room.robot.connect();
    const message = "Input data may contain inappropriate content.";
    const error = { status: 400, body: { error: { code: "data_inspection_failed", message } } };
    room.vendor.script([{ when: room.vendor.transcript, repeats: true, error }]);
    for (let count = 0; count < 3; count++)
      assert.match((await talk.ask()).sentences.join(""), /聊点别的/);
    room.script("你好呀", "你好。");
    assert.deepEqual((await talk.ask()).sentences, ["你好。"]);
  });

  const stranger = { ...MANUAL, agent: { voice: "alloy" } };
  inClassroom("a former vendor's voice gives way to the usual one", stranger, async (room) => {
    assert.deepEqual((await answerTo(room, "你好。")).sentences, ["你好。"]);
    const { defaultVoice } = await room.admin.ask<RobotOptions>("GET", "/api/robot/options");
    assert.deepEqual(
      room.vendor.spoken.map(({ voice }) => voice),
      [defaultVoice],
    );
  });

  inClassroom("old firmware talks without tools", { robot: { hasMcp: false } }, async (room) => {
    room.script("你好呀", "你好。");
    assert.deepEqual((await (await room.robot.connect()).ask()).sentences, ["你好。"]);
    assert.equal((await lastRequest(room)).tools, undefined);
  });

  inClassroom("a model that only calls tools is stopped", MANUAL, async (room) => {
    room.vendor.script([{ repeats: true, steps: [call("self.get_device_status")] }]);
    await (await connect(room)).ask();
    assert.equal((await lastRequest(room)).tools, undefined);
  });

  inClassroom("volume waits for a conversation, and is set at once in one", {}, async (room) => {
    const { agent, deviceId, robot } = room;
    const device = async () => (await agent.overview()).devices[0];
    await agent.change(deviceId, { type: "volume", level: 20 });
    assert.equal((await device())?.isPending, true);
    const talk = await robot.connect();
    await talk.until(() => robot.tools.volume === 20);
    await eventually(device).toMatchObject({ volume: 20, brightness: 75, isPending: false });
    await agent.change(deviceId, { type: "brightness", level: 40 });
    await talk.until(() => robot.tools.brightness === 40);
    await eventually(device).toMatchObject({ volume: 20, brightness: 40, isPending: false });
  });

  checkApology("recognition failing", ({ vendor }) => vendor.broken.add("transcription"));
  checkApology("speech failing", ({ vendor }) => vendor.broken.add("speech"));
  checkApology("the model failing", ({ vendor }) =>
    vendor.script([{ repeats: true, error: { status: 500, body: "upstream exploded" } }]),
  );
  checkApology("the model breaking off", ({ script }) =>
    script("你好呀", [{ text: "[happy]我觉得很好。因为" }, { cut: true }]),
  );
  checkApology("the model saying nothing", ({ vendor }) => vendor.script([{ repeats: true }]));
  checkApology("a key that stopped working", ({ vendor }) => vendor.fail("badKey"));
  checkApology(
    "having no points",
    ({ admin }) => admin.changePerson("王校长", { allowance: 0 }),
    "outOfPoints",
  );
});
