// The history file: written before the host hears of it, and never lost to damage.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { DONE, input, says, setUp, sharedServer, startServer, WRITE } from "./support/index.ts";

test("each entry is on disk when the host gets it", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE] }, says("好")]);
  const channel = await project.open();
  const stored: boolean[] = [];
  sharedServer().on("message", (message) => {
    if (message.channel !== channel.name || message.type !== "entry") return;
    stored.push(project.history.includes(`${JSON.stringify(message.entry)}\n`));
  });
  const message = input("你好");
  channel.send({ type: "prompt", message });
  await channel.finish();

  assert.deepEqual(stored, [true, true, true, true]);
  assert.partialDeepStrictEqual(channel.messages[0], { makelore: { id: message.id } });
});

test("a message that cannot be stored is reported and not sent to the model", async (t) => {
  const project = await setUp(t, [says("好")]);
  const channel = await project.open();
  project.write(".makelore", "a file where the folder should be");

  assert.match((await channel.turn("你好")).error ?? "", /ENOTDIR/);
  assert.deepEqual(channel.said, []);
  assert.deepEqual(await project.double.requests(), []);
});

test("a server killed during a tool call leaves a history that goes on", async (t) => {
  const project = await setUp(t, [{ steps: [WRITE] }, says("继续了")]);
  const server = startServer();
  const killed = await project.open({ server });
  killed.prompt("做网页");
  await killed.next("toolCall");
  await server.kill();
  const channel = await project.open();
  await channel.turn("继续");

  assert.equal(channel.said.at(-1), "assistant: 继续了");
  assert.equal((await project.lastSent())[0], "user: 做网页");
});

const WHOLE = [
  "user: 甲问",
  "assistant: 甲想",
  "tool: written",
  "assistant: 甲答",
  "user: 乙问",
  "assistant: 乙答",
];

/** Damages the file of the conversation `WHOLE`. Only the `lost` messages may be missing after. */
function check(name: string, damage: (text: string) => string, lost: string[]): void {
  test(name, async (t) => {
    const replies = [
      { steps: [{ text: "甲想" }, WRITE] },
      ...["甲答", "乙答", "丙答", "丁答"].map(says),
    ];
    const project = await setUp(t, replies);
    const first = await project.open();
    await first.turn("甲问");
    await first.turn("乙问");
    writeFileSync(project.historyFile, damage(project.history));
    const damaged = readFileSync(project.historyFile);

    const second = await project.reopen(first);
    assert.deepEqual(readFileSync(project.historyFile), damaged);
    assert.deepEqual(await second.turn("丙问"), DONE);
    await (await project.reopen(second)).turn("丁问");

    assert.deepEqual(await project.lastSent(), [
      ...WHOLE.filter((line) => !lost.includes(line)),
      ...["user: 丙问", "assistant: 丙答", "user: 丁问"],
    ]);
    assert.deepEqual(readFileSync(project.historyFile).subarray(0, damaged.length), damaged);
  });
}

function corrupt(word: string): (text: string) => string {
  return (text) => text.replace(new RegExp(`.*${word}.*`), '{"type":"mess\0\0\0');
}

check("a torn last line costs that line", (text) => text.slice(0, -60), ["assistant: 乙答"]);
check("a missing last line feed costs nothing", (text) => text.trimEnd(), []);
check("a corrupt line costs that line", corrupt("甲答"), ["assistant: 甲答"]);
check("a corrupt header costs nothing", corrupt('"session"'), []);
check("a corrupt tool call takes its result along", corrupt("甲想"), [
  "assistant: 甲想",
  "tool: written",
]);
check(
  "a message of the wrong shape costs that message",
  (text) => text.replace('[{"type":"text","text":"乙问"}]', "[null]"),
  ["user: 乙问"],
);
check("a BOM and CRLF cost nothing", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`, []);
check("a repeated file costs nothing", (text) => text + text, []);
check("a file of noise is kept", () => "noise", WHOLE);

test("a history of a newer version is refused by name and left alone", async (t) => {
  const project = await setUp(t, []);
  const text = '{"type":"session","version":99}\n';
  project.write(project.historyFile, text);
  const channel = project.connect();
  channel.prompt("你好");

  assert.match((await channel.next("failed")).message, /version 99/);
  assert.notEqual((await channel.finish()).error, null);
  assert.equal(project.history, text);
});

test("a history has one writer", async (t) => {
  const project = await setUp(t, [says("好")]);
  const first = await project.open();

  assert.match((await project.connect().next("failed")).message, /already open/);
  assert.deepEqual(await first.turn("你好"), DONE);
});
