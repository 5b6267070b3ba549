// Listening and speaking, in real time and real Opus. How fast is the benchmark's business.

import assert from "node:assert/strict";
import { describe } from "node:test";
import {
  decode,
  encode,
  frame,
  Robot,
  type RobotOptions,
  SPEECH,
  type Talk,
} from "../doubles/robot/index.ts";
import { pitchOf, secondsOf } from "../doubles/wav.ts";
import { eventually } from "./support/eventually.ts";
import { type Classroom, inClassroom } from "./support/robot.ts";

const SPEECH_SECONDS = secondsOf(SPEECH);
const MANUAL = { robot: { mode: "manual" } } as const;
/** The vendor speaks a packet for each character. */
const story = (sentences: number) => "从前有一座很高的山。".repeat(sentences);

async function checkTurn({ script }: Classroom, talk: Talk, question: string): Promise<void> {
  script(question, "[happy]今天是晴天。");
  const { heard, sentences, packets } = await talk.ask();
  assert.deepEqual([heard, sentences, talk.dropped], [question, ["今天是晴天。"], 0]);
  assert.equal(Math.round(pitchOf(decode(packets.slice(1, 5))) / 40) * 40, 440);
}

function checkConversation(name: string, robot: RobotOptions): void {
  inClassroom(`${name} holds a conversation`, { robot }, async (room) => {
    const talk = await room.robot.connect();
    await checkTurn(room, talk, "天气怎么样");
    await checkTurn(room, talk, "再说一遍");
    const lengths = room.vendor.heard.map(({ sound }) => secondsOf(sound) / SPEECH_SECONDS);
    assert.deepEqual(
      lengths.map((length) => length > 0.8 && length < 2),
      [true, true],
    );
  });
}

function checkInterruption(name: string, robot: RobotOptions, cut: (talk: Talk) => unknown): void {
  inClassroom(`${name} stops an answer and its model`, { robot }, async (room) => {
    const talk = await room.robot.connect();
    room.script("讲个故事", [{ text: `[happy]${story(50)}` }, { gate: "never" }]);
    await talk.say();
    await talk.speaking();
    room.script("换一个", "[happy]好的。");
    await cut(talk);
    const { packets } = await talk.answer();
    assert.ok(packets.length < 500);
    await room.vendor.unfinished();

    const next = robot.mode === "realtime" ? await talk.answer() : await talk.ask();
    assert.deepEqual([next.heard, next.sentences, talk.dropped], ["换一个", ["好的。"], 0]);
    const [first, second] = await room.agent.untilTurns(2);
    assert.deepEqual([first?.interrupted, second?.interrupted], [true, false]);
    assert.ok(first && first.reply.length < 500 && story(50).startsWith(first.reply));
  });
}

describe("a robot's voice", { concurrency: 8 }, () => {
  checkConversation("auto mode in framing 1", { mode: "auto", framing: 1 });
  checkConversation("manual mode in framing 2", { mode: "manual", framing: 2 });
  checkConversation("realtime mode in framing 3", { mode: "realtime", framing: 3 });
  checkConversation("py-xiaozhi", { isPython: true });

  inClassroom("nine robots talk at once, in every mode and framing", {}, async (room) => {
    room.vendor.script([{ repeats: true, steps: [{ text: "[happy]今天是晴天。" }] }]);
    using owned = new DisposableStack();
    const robots = (["auto", "manual", "realtime"] as const).flatMap((mode) =>
      ([1, 2, 3] as const).map((framing) =>
        owned.use(new Robot(room.robot.otaUrl, { mode, framing })),
      ),
    );
    for (const robot of robots) await room.agent.adopt(robot);
    const asking = robots.map(async (robot) => {
      const talk = await robot.connect();
      const { sentences, packets } = await talk.ask();
      return [sentences, decode(packets).pcm.length / (1440 * 2), talk.dropped];
    });
    assert.deepEqual(await Promise.all(asking), Array(9).fill([["今天是晴天。"], 6, 0]));
    await room.agent.untilTurns(9);
  });

  checkInterruption("the button", { mode: "manual" }, (talk) => talk.abort());
  checkInterruption("the wake word", {}, (talk) => talk.abort("wake_word_detected"));
  checkInterruption("speaking over it", { mode: "realtime" }, (talk) => talk.say());

  inClassroom("a button that interrupts also takes the next question", MANUAL, async (room) => {
    const talk = await room.robot.connect();
    room.script("讲个故事", story(50));
    await talk.say();
    await talk.speaking();
    talk.abort();
    talk.listen();
    await talk.answer();
    room.script("换一个", "[happy]好的。");
    const { heard, sentences } = await talk.ask();
    assert.deepEqual([heard, sentences], ["换一个", ["好的。"]]);
  });

  inClassroom("a robot that is stopped before its first word listens again", {}, async (room) => {
    const talk = await room.robot.connect();
    room.script("讲个故事", [{ gate: "never" }]);
    await talk.say();
    await room.vendor.sent(({ stream }) => stream === true, 1);
    talk.abort("wake_word_detected");
    assert.deepEqual((await talk.answer()).packets, []);
    await room.vendor.unfinished();
    await checkTurn(room, talk, "天气怎么样");
  });

  inClassroom("switching off in an answer stops the model and the speech", {}, async (room) => {
    const talk = await room.robot.connect();
    room.script("讲个故事", [{ text: story(50) }, { gate: "never" }]);
    await talk.say();
    await talk.speaking();
    talk.hangUp();
    await room.vendor.unfinished();
    assert.equal((await room.agent.untilTurns(1))[0]?.interrupted, true);
    assert.ok(room.vendor.spoken.length < 50, "what nobody heard was paid for");
  });

  for (const queue of [40, 10]) {
    inClassroom(
      `a queue of ${queue} loses none of 120 packets`,
      { robot: { queue } },
      async (room) => {
        const talk = await room.robot.connect();
        room.script("讲个故事", story(12));
        const { sentences, packets } = await talk.ask();
        assert.deepEqual([sentences.join(""), packets.length, talk.dropped], [story(12), 120, 0]);
      },
    );
  }

  inClassroom("a button with no speech costs nothing", MANUAL, async (room) => {
    const talk = await room.robot.connect();
    await talk.say(600);
    await checkTurn(room, talk, "天气怎么样");
    assert.deepEqual([room.vendor.heard.length, talk.answers.length], [1, 1]);
  });

  inClassroom("a sound with no words in it gets no answer", MANUAL, async (room) => {
    const talk = await room.robot.connect();
    room.vendor.transcript = "。";
    await talk.say();
    await eventually(() => room.vendor.heard).toHaveLength(1);
    await checkTurn(room, talk, "天气怎么样");
    assert.equal((await room.vendor.sent(({ stream }) => stream === true)).length, 1);
    assert.equal((await room.agent.untilTurns(1))[0]?.heard, "天气怎么样");
  });

  inClassroom("the wake word is greeted, and is no question", {}, async (room) => {
    const talk = await room.robot.connect();
    talk.wake();
    const greeting = await talk.answer();
    assert.ok(greeting.packets.length > 0);
    await checkTurn(room, talk, "天气怎么样");
    assert.equal(room.vendor.heard.length, 1);
    assert.equal((await room.vendor.sent(({ stream }) => stream === true)).length, 1);
  });

  inClassroom("a short pause ends nothing", { agent: { pauseMs: 2000 } }, async (room) => {
    room.script("我想一想", "好。");
    await (await room.robot.connect()).ask(SPEECH, 1200, SPEECH);
    const [only, ...others] = room.vendor.heard.map(({ sound }) => secondsOf(sound));
    assert.ok(Number(only) > 2 * SPEECH_SECONDS && others.length === 0, `${only} s`);
  });

  inClassroom("a long pause ends the sentence", { agent: { pauseMs: 400 } }, async (room) => {
    room.vendor.holdTranscripts();
    await (await room.robot.connect()).say(SPEECH, 1200, SPEECH);
    await eventually(() => room.vendor.heard).not.toHaveLength(0);
    assert.ok(secondsOf(room.vendor.heard[0]?.sound ?? assert.fail()) < 2 * SPEECH_SECONDS);
  });

  inClassroom("speech that goes on before the answer is one question", {}, async (room) => {
    const [talk, release] = [await room.robot.connect(), room.vendor.holdTranscripts()];
    room.script("我想一想", "好。");
    for (const count of [1, 2]) {
      await talk.say();
      await eventually(() => room.vendor.heard).toHaveLength(count);
    }
    release();
    assert.deepEqual((await talk.answer()).sentences, ["好。"]);
    const [half = 0, whole = 0] = room.vendor.heard.map(({ sound }) => secondsOf(sound));
    assert.ok(whole > half + 0.8 * SPEECH_SECONDS, `${half} s, then ${whole} s`);
    assert.equal((await room.agent.untilTurns(1))[0]?.interrupted, false);
    assert.equal((await room.vendor.sent(({ stream }) => stream === true)).length, 1);
  });

  inClassroom("old firmware listens first, and then names its wake word", {}, async (room) => {
    const talk = await room.robot.connect();
    talk.listen();
    talk.type("你好小智");
    const { heard, sentences } = await talk.answer();
    assert.deepEqual([heard, sentences], [undefined, ["我在呢。"]]);
    await checkTurn(room, talk, "天气怎么样");
  });

  const realtime = { robot: { mode: "realtime" } } as const;
  inClassroom("a realtime robot is still heard after a typed question", realtime, async (room) => {
    const talk = await room.robot.connect();
    await checkTurn(room, talk, "天气怎么样");
    room.script("一加一等于几", "二。");
    talk.type("一加一等于几");
    assert.deepEqual((await talk.answer()).sentences, ["二。"]);
    await checkTurn(room, talk, "再说一遍");
  });

  inClassroom("a button that is never let go ends the conversation", MANUAL, async (room) => {
    await room.school.restart(undefined, { WORKS_ROBOT_SILENCE_SECONDS: "3" });
    const talk = await room.robot.connect();
    talk.listen();
    // The server counts sound and not time, so half a minute can come at once.
    for (let seconds = 0; seconds < 30; seconds += SPEECH_SECONDS)
      for (const packet of encode(SPEECH, 60)) talk.sendRaw(packet);
    await talk.closed();
    assert.deepEqual(room.vendor.heard, []);
  });

  const held = { ...MANUAL, agent: { pauseMs: 400 } };
  inClassroom("no pause ends it while the button is held", held, async (room) => {
    room.script("我想一想", "好。");
    await (await room.robot.connect()).ask(SPEECH, 1200, SPEECH);
    assert.ok(secondsOf(room.vendor.heard[0]?.sound ?? assert.fail()) > 2 * SPEECH_SECONDS);
  });

  inClassroom("the first sentence is heard before the model has finished", {}, async (room) => {
    const talk = await room.robot.connect();
    const steps = [{ text: "[happy]今天是晴天。适合" }, { gate: "rest" }, { text: "出去玩。" }];
    room.script("天气怎么样", steps);
    await talk.say();
    assert.deepEqual((await talk.speaking()).sentences, ["今天是晴天。"]);
    room.vendor.release("rest");
    assert.deepEqual((await talk.answer()).sentences, ["今天是晴天。", "适合出去玩。"]);
  });

  inClassroom("silence closes the connection, and nothing is recognised", {}, async (room) => {
    await room.school.restart(undefined, { WORKS_ROBOT_SILENCE_SECONDS: "3" });
    const talk = await room.robot.connect();
    talk.listen();
    await talk.closed();
    assert.deepEqual(room.vendor.heard, []);
    assert.ok(talk.answers.every(({ stoppedAt }) => stoppedAt));
  });

  inClassroom("an answer that outlasts the silence is played to its end", {}, async (room) => {
    await room.school.restart(undefined, { WORKS_ROBOT_SILENCE_SECONDS: "5" });
    const talk = await room.robot.connect();
    room.script("讲个故事", story(12));
    assert.equal((await talk.ask()).packets.length, 120);
    await talk.closed();
  });

  inClassroom("a server that shuts down leaves no robot speaking", {}, async (room) => {
    const talk = await room.robot.connect();
    room.script("讲个故事", story(50));
    await talk.say();
    const answer = await talk.speaking();
    await room.school.program.stop("SIGTERM");
    await talk.closed();
    assert.ok(answer.stoppedAt);
    await room.school.restart();
    assert.equal((await room.agent.untilTurns(1))[0]?.interrupted, true);
    await checkTurn(room, await room.robot.connect(), "天气怎么样");
  });

  inClassroom("goodbye is answered before the connection closes", {}, async (room) => {
    const talk = await room.robot.connect();
    room.script("再见", "[happy]下次见。");
    assert.deepEqual((await talk.ask()).sentences, ["下次见。"]);
    await talk.closed();
  });

  for (const framing of [1, 2, 3] as const) {
    inClassroom(
      `garbage in framing ${framing} is skipped`,
      { robot: { framing } },
      async (room) => {
        const talk = await room.robot.connect();
        talk.listen();
        const noise = Buffer.alloc(300, 0xff);
        const framed = frame(framing, noise);
        const texts = ["", "{", "[]", "null", '{"type":7}', '{"type":"iot"}', '{"type":"listen"}'];
        for (const garbage of [...texts, Buffer.of(), Buffer.of(3), framed, framed.subarray(0, 20)])
          talk.sendRaw(garbage);
        talk.send({ type: "mcp", payload: { jsonrpc: "2.0", id: 999, result: null } });
        talk.abort();
        await checkTurn(room, talk, "天气怎么样");
      },
    );
  }
});
