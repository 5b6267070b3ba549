// 试聊: an agent with no robot, by text and by microphone.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import { SPEECH } from "../doubles/robot/index.ts";
import { voiceOf } from "../doubles/vendor/index.ts";
import { fromWav, secondsOf } from "../doubles/wav.ts";
import { App, PUPIL } from "./support/app.ts";
import {
  codeOf,
  type Feed,
  type RobotSettings,
  refusalOf,
  type TrialEvent,
} from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { SETTINGS, scriptTurn } from "./support/robot.ts";
import { joinSchool } from "./support/services.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { admin, vendor } = await joinSchool(app);
const { bridge } = app;

async function createAgent(changes?: Partial<RobotSettings>): Promise<string> {
  const agentId = randomUUID();
  await bridge.call("robot.saveAgent", { agentId, settings: { ...SETTINGS, ...changes } });
  return agentId;
}

function begin(agentId: string, text: string | null, turnId = randomUUID()): Feed<TrialEvent> {
  return bridge.subscribe("robot.trial", { agentId, turnId, text });
}

async function outcomeOf(feed: Feed<TrialEvent>) {
  const last = await feed.last();
  assert.ok(last?.type === "done");
  return { turn: last.turn, sentences: feed.events.filter((event) => event.type === "sentence") };
}

async function historyOf(agentId: string) {
  const days = await bridge.call("robot.days", { agentId });
  const read = ({ day }: { day: string }) =>
    bridge.call("robot.turns", { agentId, deviceId: "", day });
  return (await Promise.all(days.map(read))).flat();
}

async function secondsIn(soundId: string | null | undefined): Promise<number> {
  const wav = await bridge.download("robot.sound", { soundId: soundId ?? assert.fail("no sound") });
  return secondsOf(fromWav(wav) ?? assert.fail("not a WAV"));
}

test("text is answered sentence by sentence, with sound, and kept", async () => {
  const agentId = await createAgent();
  const steps = [{ text: "[happy]今天是晴天。适合" }, { gate: "rest" }, { text: "出去玩。" }];
  scriptTurn(vendor, "天气怎么样", steps);
  const feed = begin(agentId, "天气怎么样");
  await feed.until(({ type }) => type === "sentence");
  vendor.release("rest");
  const { turn, sentences } = await outcomeOf(feed);
  assert.deepEqual(
    [sentences.map(({ text }) => text), turn.emotion, turn.timings.recognitionMs],
    [["今天是晴天。", "适合出去玩。"], "happy", null],
  );
  assert.equal(await secondsIn(sentences[0]?.soundId), secondsOf(voiceOf("今天是晴天。")));
  assert.deepEqual(await historyOf(agentId), [turn]);
  assert.ok((await bridge.call("services.balance", null)).used > 0);
});

test("a slow agent's sound lasts longer", async () => {
  const words = "我们慢慢地说一句比较长的话。";
  scriptTurn(vendor, "慢一点", words);
  const { sentences } = await outcomeOf(begin(await createAgent({ speed: 70 }), "慢一点"));
  assert.ok((await secondsIn(sentences[0]?.soundId)) > 1.2 * secondsOf(voiceOf(words)));
});

test("with no microphone it says so, and with one it hears", async () => {
  const [agentId, turnId] = [await createAgent(), randomUUID()];
  assert.match((await refusalOf(begin(agentId, null).last())).message, /麦克风/);
  app.computer.microphone.play(SPEECH);
  scriptTurn(vendor, "你会什么", "[cool]会唱歌。");
  const feed = begin(agentId, null, turnId);
  await feed.until((event) => event.type === "listening" && event.seconds >= 1);
  await bridge.call("robot.finishRecording", { turnId });
  const { turn } = await outcomeOf(feed);
  assert.deepEqual([turn.heard, turn.reply], ["你会什么", "会唱歌。"]);
  assert.ok(!app.computer.microphone.isOpenIn(app.host.child.pid));
});

test("leaving in the middle stops the model, and keeps what was said", async () => {
  const agentId = await createAgent();
  scriptTurn(vendor, "讲个故事", [{ text: "从前有一座山。山里" }, { gate: "never" }]);
  const feed = begin(agentId, "讲个故事");
  await feed.until(({ type }) => type === "sentence");
  bridge.unsubscribe(feed);
  await vendor.unfinished();
  const kept = { reply: "从前有一座山。", interrupted: true };
  await eventually(() => historyOf(agentId)).toMatchObject([kept]);
});

test("ending it brings the memory up to date", async () => {
  const agentId = await createAgent({ remembers: true });
  scriptTurn(vendor, "我养了一只猫", "真好。", "主人有一只猫。");
  await begin(agentId, "我养了一只猫").last();
  await bridge.call("robot.endTrial", { agentId });
  const saved = async () =>
    (await bridge.call("robot.overview", null)).agents.find(({ id }) => id === agentId);
  await eventually(saved).toMatchObject({ memory: "主人有一只猫。" });
});

test("every voice on offer has a name, and one can be previewed", async () => {
  const { voices, defaultVoice } = await bridge.call("robot.options", null);
  assert.ok(voices.some(({ id }) => id === defaultVoice));
  assert.ok(voices.every(({ name }) => /\p{Script=Han}/u.test(name)));
  const wav = await bridge.download("robot.preview", {
    voice: "Ethan",
    speed: 100,
    language: "zh",
  });
  assert.deepEqual([fromWav(wav)?.channels, vendor.spoken.at(-1)?.voice], [1, "Ethan"]);
});

test("a preview of a voice that the vendor lacks says so", async () => {
  const preview = bridge.download("robot.preview", { voice: "alloy", speed: 100, language: "zh" });
  assert.match((await refusalOf(preview)).message, /\p{Script=Han}/u);
});

test("settings out of range are refused", async () => {
  for (const changes of [
    { name: " " },
    { speed: 0 },
    { pauseMs: 50 },
    { persona: "长".repeat(2001) },
  ])
    assert.equal(await codeOf(createAgent(changes)), "invalidInput");
});

test("with no points left it apologises, and asks no vendor", async (t) => {
  t.after(() => admin.changePerson(PUPIL.name, { allowance: null }));
  await admin.changePerson(PUPIL.name, { allowance: 0 });
  const asked = (await vendor.requests()).length;
  const { turn, sentences } = await outcomeOf(begin(await createAgent(), "在吗"));
  assert.deepEqual([turn.problem?.code, sentences.length], ["outOfPoints", 1]);
  assert.equal((await vendor.requests()).length, asked);
});

test("with no speech model text still works", async () => {
  await admin.pick("speech");
  scriptTurn(vendor, "还在吗", "在。");
  const { turn, sentences } = await outcomeOf(begin(await createAgent(), "还在吗"));
  assert.deepEqual(sentences, [{ type: "sentence", text: "在。", soundId: null }]);
  assert.equal(turn.problem, null);
});
