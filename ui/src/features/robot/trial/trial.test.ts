import { expect, test, vi } from "vitest";
import type { HostError } from "../../../host";
import { deferred, fakeHost } from "../../../test-host";
import { createTrial } from "./trial";

const offline: HostError = { code: "internal", message: "连不上", detail: null };

function start() {
  const host = fakeHost({
    "robot.sound": () => new ArrayBuffer(1),
    "robot.finishRecording": () => null,
    "robot.endTrial": () => null,
  });
  const sounds: { signal: AbortSignal; end: () => void }[] = [];
  const play = vi.fn((_: ArrayBuffer, signal: AbortSignal) => {
    const { promise, resolve } = deferred();
    sounds.push({ signal, end: resolve });
    return promise;
  });
  const trial = createTrial("a", { play, mute() {} });
  return {
    host,
    trial,
    play,
    sounds,
    answer(...sentences: string[]) {
      for (const text of sentences)
        host.emit("robot.trial", { type: "sentence", text, soundId: text });
    },
    reaches: (state: object) =>
      vi.waitFor(() => expect(trial.store.getState()).toMatchObject(state), 30_000),
  };
}

test("a subtitle waits for the sound before it, even after the stream has ended", async () => {
  const { host, trial, sounds, answer, reaches } = start();
  trial.say("你好");
  answer("一。", "二。");
  host.end("robot.trial");
  await reaches({ phase: "speaking", exchanges: [{ heard: "你好", said: ["一。"] }] });
  sounds[0]?.end();
  await reaches({ phase: "speaking", exchanges: [{ said: ["一。", "二。"] }] });
  sounds[1]?.end();
  await reaches({ phase: "idle", exchanges: [{ interrupted: false }] });
});

test("a new question stops the answer, whose other sentences are never said", async () => {
  const { host, trial, sounds, answer, reaches } = start();
  trial.say("甲");
  answer("一。", "二。");
  await reaches({ phase: "speaking" });
  trial.say("乙");
  expect(sounds[0]?.signal.aborted).toBe(true);
  expect(host.listening("robot.trial")).toMatchObject([{ text: "乙" }]);
  sounds[0]?.end();
  answer("三。");
  await reaches({ exchanges: [{ said: ["一。"], interrupted: true }, { said: ["三。"] }] });
});

test("a computer that cannot play sound still shows the whole answer", async () => {
  const { host, trial, play, answer, reaches } = start();
  play.mockRejectedValue(offline);
  trial.say("你好");
  answer("一。", "二。");
  host.end("robot.trial");
  await reaches({
    phase: "idle",
    exchanges: [{ said: ["一。", "二。"] }],
    failure: { error: offline },
  });
});

test("text that got no answer is handed back", async () => {
  const { host, trial, reaches } = start();
  const onUnsent = vi.fn();
  trial.say("你好", onUnsent);
  host.end("robot.trial", offline);
  await reaches({ exchanges: [], failure: { error: offline, ofMicrophone: false } });
  expect(onUnsent).toHaveBeenCalledOnce();
});

test("a late level does not reopen a finished recording", async () => {
  const { host, trial, reaches } = start();
  trial.say(null);
  host.emit("robot.trial", { type: "listening", level: 0.2, seconds: 1 });
  trial.finishRecording();
  host.emit("robot.trial", { type: "listening", level: 0.3, seconds: 1.1 });
  await reaches({ phase: "thinking", levels: [0.2] });
});

test("the memory is brought up to date only if something was said", async () => {
  const { host, trial } = start();
  await trial.end();
  trial.say("你好");
  await trial.end();
  expect(host.calls("robot.endTrial")).toEqual([{ agentId: "a" }]);
  expect(host.listening("robot.trial")).toEqual([]);
});
