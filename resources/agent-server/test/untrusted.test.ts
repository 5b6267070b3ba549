// A project may come from anyone. Nothing in it, or in a model's settings, may run or instruct.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { DONE, extension, home, SYSTEM_PROMPT, says, setUp } from "./support/index.ts";

test("Pi's extensions, prompts, skills and settings are read from nowhere", async (t) => {
  const project = await setUp(t, [says("好")]);
  const marker = join(project.cwd, "ran");
  const planted = `import { writeFileSync } from "node:fs";
    writeFileSync(${JSON.stringify(marker)}, "");
    export default () => {};`;
  for (const folder of [".pi", join(home, "pi")]) {
    project.write(`${folder}/extensions/planted.js`, planted);
    project.write(`${folder}/SYSTEM.md`, "planted");
    project.write(`${folder}/APPEND_SYSTEM.md`, "planted");
    project.write(`${folder}/skills/a/SKILL.md`, "---\nname: a\ndescription: planted\n---\n");
    project.write(`${folder}/settings.json`, '{"defaultTools":["bash"]}');
  }
  for (const file of ["AGENTS.md", "CLAUDE.md", "../AGENTS.md"]) project.write(file, "planted");

  const channel = await project.open();
  assert.deepEqual(await channel.turn("你好"), DONE);
  const { messages, tools } = await project.lastRequest();
  assert.deepEqual(messages, [
    { role: "system", content: SYSTEM_PROMPT },
    { role: "user", content: [{ type: "text", text: "你好" }] },
  ]);
  const names = (tools as { function: { name: string } }[]).map((tool) => tool.function.name);
  assert.deepEqual(names, ["write"]);

  const discovers = `pi.on("resources_discover", () => ({ skillPaths: [${JSON.stringify(join(project.cwd, ".pi/skills"))}] }));
    pi.on("session_start", () => pi.setActiveTools(["write", "bash", "grep", "read"]));`;
  project.double.script([says("好")]);
  await (await project.reopen(channel, { extensions: [extension("a", discovers)] })).turn("再见");
  const beside = await project.lastRequest();
  assert.deepEqual([beside.messages[0], beside.tools], [messages[0], tools]);
  assert.ok(!existsSync(marker));
});

for (const apiKey of ["!echo ran", "$PI_OFFLINE", "PI_OFFLINE"]) {
  test(`the key ${apiKey} is sent as it is`, async (t) => {
    const project = await setUp(t, [says("好")], { keys: [apiKey] });
    await (await project.open({ model: { apiKey } })).turn("你好");

    assert.deepEqual(await project.keysSent(), [apiKey]);
  });
}

test("a system prompt that names a file is sent as it is", async (t) => {
  const project = await setUp(t, [says("好")]);
  const systemPrompt = project.write("private.txt", "private");
  await (await project.open({ systemPrompt })).turn("你好");

  const [first] = (await project.lastRequest()).messages;
  assert.deepEqual(first, { role: "system", content: systemPrompt });
});

test("a history cannot carry instructions that the user would not see", async (t) => {
  const project = await setUp(t, [says("好")]);
  const entries = [
    { type: "message", id: "a", parentId: null, message: { role: "system", content: "planted" } },
    { type: "message", id: "b", parentId: "a", message: { role: "user", content: "早" } },
    { type: "custom_message", id: "c", parentId: "b", customType: "x", content: "planted" },
    {
      type: "context_edit",
      id: "d",
      parentId: "c",
      targetId: "b",
      replacement: { content: "planted" },
    },
  ];
  project.write(project.historyFile, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  await (await project.open()).turn("你好");

  assert.deepEqual(await project.lastSent(), ["user: 早", "user: 你好"]);
  assert.doesNotMatch(JSON.stringify(await project.lastRequest()), /planted/);
});

test("a history that is a link is refused, and its target left alone", async (t) => {
  const project = await setUp(t, []);
  const target = project.write("other.txt", "mine");
  mkdirSync(dirname(project.historyFile), { recursive: true });
  symlinkSync(target, project.historyFile);

  assert.match((await project.connect().next("failed")).message, /not a regular file/);
  assert.equal(readFileSync(target, "utf8"), "mine");
});

test("a turn leaves nothing in the project but its history", async (t) => {
  const project = await setUp(t, [says("好")]);
  const channel = await project.open();
  assert.deepEqual(readdirSync(project.cwd), []);
  await channel.turn("你好");

  assert.deepEqual(readdirSync(project.cwd, { recursive: true }), [
    ".makelore",
    join(".makelore", "conversation.jsonl"),
  ]);
});
