// From the microphone, through real ALSA, to text.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { pitchOf, secondsOf, tone } from "../doubles/wav.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf } from "./support/bridge.ts";
import { addDashScope, joinSchool, untilOffered } from "./support/services.ts";
import { Recording } from "./support/voice.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { school, admin, vendor } = await joinSchool(app);
const { microphone } = app.computer;

function untilClosed(): Promise<void> {
  return expect
    .poll(() => microphone.isOpenIn(app.host.child.pid), { timeout: 60_000 })
    .toBe(false);
}

test("with no microphone it says so", async () => {
  assert.match((await refusalOf(new Recording(app).feed.last())).message, /麦克风/);
});

for (const [rate, channels] of [
  [48_000, 2],
  [44_100, 1],
  [8000, 1],
]) {
  test(`${channels}-channel sound at ${rate} Hz reaches the vendor at its pitch, and text comes back`, async () => {
    microphone.play(tone({ rate, channels }));
    const recording = await new Recording(app).lasting(1);
    assert.equal(await recording.finish(), vendor.transcript);
    const { sound } = vendor.heard.at(-1) ?? assert.fail("nothing was heard");
    assert.deepEqual([sound.channels, Math.round(pitchOf(sound) / 20) * 20], [1, 440]);
    assert.ok(recording.feed.events.some((event) => event.type === "listening" && event.level > 0));
    await untilClosed();
  });
}

test("a recording ends by itself after a minute, which costs a point", async () => {
  const used = async () => (await app.bridge.call("services.balance", null)).used;
  const before = await used();
  microphone.play(tone({ rate: 16_000, channels: 1 }), 30);
  assert.deepEqual(await new Recording(app).feed.last(), { type: "done", text: vendor.transcript });
  const { sound } = vendor.heard.at(-1) ?? assert.fail("nothing was heard");
  assert.deepEqual([Math.round(secondsOf(sound)), Math.round((await used()) - before)], [60, 1]);
});

test("the microphone is closed while the vendor listens", async () => {
  microphone.play();
  const release = vendor.holdTranscripts();
  const recording = await new Recording(app).lasting(1);
  const text = recording.finish();
  await recording.feed.until(({ type }) => type === "transcribing");
  await untilClosed();
  release();
  assert.equal(await text, vendor.transcript);
});

function checkDiscarded(name: string, end: (recording: Recording) => unknown): void {
  test(`${name} closes the microphone and sends nothing`, async () => {
    microphone.play();
    const heard = vendor.heard.length;
    const recording = await new Recording(app).lasting(1);
    assert.ok(microphone.isOpenIn(app.host.child.pid));
    await end(recording);
    await untilClosed();
    // A later recording shows that the microphone is free, and would come after a stray one.
    await app.signIn(PUPIL, school.address);
    await (await new Recording(app).lasting(1)).finish();
    assert.equal(vendor.heard.length, heard + 1);
  });
}

checkDiscarded("cancelling", ({ feed }) => app.bridge.unsubscribe(feed));
checkDiscarded("a logout", () => app.bridge.call("account.logout", null));

test("silence is not sent, and says what to check", async () => {
  microphone.play(tone({ volume: 0 }));
  const heard = vendor.heard.length;
  const { message } = await refusalOf((await new Recording(app).lasting(1)).finish());
  assert.match(message, /麦克风/);
  assert.equal(vendor.heard.length, heard);
});

test("what was said before the microphone was unplugged is kept", async () => {
  microphone.play();
  const { feed } = await new Recording(app).lasting(1);
  microphone.unplug();
  assert.deepEqual(await feed.last(), { type: "done", text: vendor.transcript });
});

test("the vendor's failure is explained", async (t) => {
  t.after(() => vendor.recover());
  microphone.play();
  vendor.fail("rateLimit");
  const { message } = await refusalOf((await new Recording(app).lasting(1)).finish());
  assert.equal(message, "同时使用的人太多，服务商暂时不接受请求。请过一会儿再试。");
});

test("with no points left it says so", async (t) => {
  t.after(() => admin.changePerson(PUPIL.name, { allowance: null }));
  await admin.changePerson(PUPIL.name, { allowance: 0 });
  microphone.play();
  assert.equal(await codeOf((await new Recording(app).lasting(1)).finish()), "outOfPoints");
});

test("with no model for it, it names the key before it opens the microphone", async () => {
  await using own = new App();
  await own.open();
  own.computer.microphone.play();
  const { feed } = new Recording(own);
  assert.match((await refusalOf(feed.last())).message, /还没有语音识别模型.*阿里云百炼/);
  assert.deepEqual(feed.events, []);

  const { vendor } = await addDashScope(own);
  await untilOffered(own, "transcription", "ready");
  assert.equal(await (await new Recording(own).lasting(1)).finish(), vendor.transcript);
});
