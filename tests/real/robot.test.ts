// Real speech both ways: robot, `works-square`, Whisper, a model that repeats the question, Piper,
// and the robot again, whose sound Whisper listens to.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { lastUserText } from "../doubles/model/index.ts";
import { decode, Robot, SPEECH } from "../doubles/robot/index.ts";
import { fromWav, type Sound, secondsOf, toWav } from "../doubles/wav.ts";
import { otaUrlOf, RobotAgent } from "../host/support/robot.ts";
import { User } from "../host/support/user.ts";
import { install, startPiper, startWhisper, wordsOf } from "./engines.ts";

/** What `SPEECH` says. */
const QUESTION = "What is the weather like today?";
/** Its last packet is padded, and a faster or slower voice is cut into windows. */
const SLACK_SECONDS = 0.2;

install();
const user = new User();
after(() => user[Symbol.asyncDispose]());
const [school, model] = await Promise.all([user.startSchool(), user.startModel()]);
const [whisper, piper] = await Promise.all([
  startWhisper(user.computer),
  startPiper(user.computer),
]);
const admin = await school.admin();
for (const [ability, baseUrl, name] of [
  ["transcription", whisper, "whisper-tiny"],
  ["chat", model.baseUrl, "double-chat"],
  ["speech", piper, "ljspeech"],
] as const) {
  const draft = { provider: "custom", baseUrl, apiKey: "" };
  await admin.ask("PUT", `/api/admin/vendors/${ability}`, draft);
  await admin.pick(ability, { vendorId: ability, model: name });
}

/** Neither this nor `spokenByPiper` goes through the product. */
async function heardByWhisper(sound: Sound): Promise<string> {
  const body = new FormData();
  body.set("file", new File([toWav(sound)], "sound.wav"));
  body.set("language", "en");
  // With its window shortened, as the server's is, Whisper sometimes repeats itself.
  body.set("audio_ctx", "1500");
  return (await (await fetch(`${whisper}/audio/transcriptions`, { method: "POST", body })).json())
    .text;
}

async function spokenByPiper(input: string): Promise<Sound> {
  const body = JSON.stringify({ input, response_format: "wav" });
  const response = await fetch(`${piper}/audio/speech`, { method: "POST", body });
  return fromWav(Buffer.from(await response.arrayBuffer())) ?? assert.fail("Piper gave no WAV");
}

function check(speed: number): void {
  test(`a robot is heard word for word, and so is its answer at speed ${speed}`, async (t) => {
    const agent = await RobotAgent.create(admin, { language: "en", speed });
    using robot = new Robot(otaUrlOf(school), { mode: "auto" });
    await agent.adopt(robot);
    const reply = `You asked, ${QUESTION.toLowerCase()}`;
    // It answers only if it is asked that.
    model.script([{ when: "weather like today", steps: [{ text: `[happy]${reply}`, chunk: 4 }] }]);

    const talk = await robot.connect();
    const { heard = "", sentences, emotions, packets } = await talk.ask(SPEECH);
    talk.hangUp();
    t.diagnostic(`Whisper heard the user say: ${heard}`);
    assert.deepEqual(wordsOf(heard), wordsOf(QUESTION));
    const asked = (await model.sent(() => true)).map(lastUserText).at(-1);
    assert.deepEqual([asked, emotions.at(-1), talk.dropped], [heard, "happy", 0]);
    assert.deepEqual(wordsOf(sentences.join(" ")), wordsOf(reply));

    const played = decode(packets);
    const heardBack = await heardByWhisper(played);
    t.diagnostic(`Whisper heard the robot say: ${heardBack}`);
    assert.deepEqual(wordsOf(heardBack), wordsOf(reply));

    // Whisper would forgive a wrong rate or speed. The length does not.
    const originals = await Promise.all(sentences.map(spokenByPiper));
    assert.deepEqual(new Set(originals.map(({ rate }) => rate)), new Set([22_050]));
    const expected = originals.reduce((sum, sound) => sum + (secondsOf(sound) * 100) / speed, 0);
    const lengths = `${secondsOf(played)} s were played, for ${expected.toFixed(2)} s`;
    t.diagnostic(lengths);
    assert.ok(Math.abs(secondsOf(played) - expected) < SLACK_SECONDS, lengths);
  });
}

check(100);
check(80);
check(125);
