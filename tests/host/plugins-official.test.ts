// Official plugins: the four acts, the set that a turn runs on, and a release's life.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { systemPromptOf, toolNames } from "../doubles/model/index.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { lastCall, resultOf, seeThrough, toolsOf, verdictsOn } from "./support/calls.ts";
import type { Chat } from "./support/chat.ts";
import { putFiles } from "./support/files.ts";
import {
  boardOf,
  DATA_SERVICE,
  equip,
  extensionText,
  install,
  pluginOf,
  pluginsFrom,
  publishRelease,
  releaseOf,
  removePackages,
  schoolBehindRelay,
  setPublished,
  skillsOf,
  skillText,
  toolText,
  uploadRelease,
} from "./support/plugins.ts";
import { read, say, use, write } from "./support/replies.ts";
import { delegate, requestOf } from "./support/subagents.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { school, admin, relay, enter } = await schoolBehindRelay(app);
await enter();
const { bridge } = app;

/** A plugin of the test's own, and a conversation in a new project. */
async function offer(name: string) {
  const record = await publishRelease(admin, releaseOf(name, "第一版", { "附录.md": "旧附录" }));
  const chat = await app.chat();
  const pluginId = `official:${name}` as const;
  const at = { pluginId, projectId: chat.at.projectId };
  await bridge.call("plugins.refresh", null);
  return {
    record,
    chat,
    pluginId,
    row: () => pluginOf(app, pluginId, at.projectId),
    /** What the model is told of it in a new turn. */
    heard: async (own: Chat = chat) => (await skillsOf(own))[name]?.description,
    acts: {
      library: (inLibrary: boolean) => bridge.call("plugins.setInLibrary", { pluginId, inLibrary }),
      delivery: (on: boolean) =>
        bridge.call(on ? "plugins.deliver" : "plugins.remove", { pluginId }),
      project: (enabled: boolean) => bridge.call("plugins.enableInProject", { ...at, enabled }),
      assignment: (assigned: boolean) =>
        bridge.call("plugins.assign", { ...at, agentId: chat.agent.id, assigned }),
    },
  };
}

test("the four acts are separate, and the skill reaches the model only after the last", async () => {
  const { chat, row, heard, acts } = await offer("four-acts");
  const state = async () => {
    const { inLibrary, installed, enabled, agentIds, missing } = await row();
    return [inLibrary, installed !== null, enabled, agentIds.length > 0, missing, await heard()];
  };
  for (const early of [acts.delivery, acts.project, acts.assignment])
    assert.notEqual(await codeOf(early(true)), "internal");

  const states = [await state()];
  for (const act of Object.values(acts)) {
    await act(true);
    states.push(await state());
  }
  assert.deepEqual(states, [
    [false, false, false, false, "library", undefined],
    [true, false, false, false, "delivery", undefined],
    [true, true, false, false, "project", undefined],
    [true, true, true, false, "assignment", undefined],
    [true, true, true, true, null, "第一版"],
  ]);
  const path = (await skillsOf(chat))["four-acts"]?.path ?? "";
  assert.match(await resultOf(chat, read(path)), /照着做/);
  assert.equal(await verdictsOn(chat, write(path, "改掉")), "refused refused refused refused");
});

test("undoing any one act takes the skill away and keeps the others, and redoing it is enough", async () => {
  const { chat, pluginId, row, heard, acts } = await offer("undone");
  await equip(app, chat, pluginId);
  for (const [name, act] of Object.entries(acts)) {
    await act(false);
    const { missing, agentIds } = await row();
    const { agents } = await chat.project();
    const isKept = name !== "assignment";
    assert.deepEqual(
      [missing, await heard(), agentIds, agents[0]?.skillIds],
      [name, undefined, isKept ? [chat.agent.id] : [], isKept ? [pluginId] : []],
    );
    await act(true);
    assert.deepEqual([name, (await row()).missing, await heard()], [name, null, "第一版"]);
  }

  const claimant = await app.chat({ skillIds: [pluginId] });
  assert.equal(await heard(claimant), undefined, "another project has not enabled it");
  const colleague = { ...chat.agent, id: randomUUID(), name: "小画" };
  await bridge.call("projects.saveAgents", { ...chat.at, save: [colleague], remove: [] });
  assert.deepEqual((await row()).agentIds, [chat.agent.id]);
});

test("a run keeps its set and its files until it settles, while an idle one changes at once", async () => {
  const { chat, pluginId, heard, acts } = await offer("frozen");
  await equip(app, chat, pluginId);
  const path = (await skillsOf(chat)).frozen?.path ?? "";
  const idle = await chat.sibling();
  assert.equal(await heard(idle), "第一版");

  const appendix = read(path.replace("SKILL.md", "附录.md"));
  const id = await chat.begin("动手", use({ text: "想" }, { gate: "go" }, appendix));
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "想");
  await acts.delivery(false);
  assert.equal(await heard(idle), undefined);

  chat.model.script([say("完")]);
  chat.model.release("go");
  const { calls, asked } = await seeThrough(chat, id);
  assert.deepEqual([calls.map(({ text }) => text), asked], [["旧附录"], []]);
  assert.match(await chat.systemPrompt(), /- frozen：第一版/);
  assert.equal(await heard(), undefined);
});

test("a sub-agent inherits no skill, extension or hosted tool", async () => {
  const { chat, pluginId } = await offer("parents-only");
  await chat.setPermission("full");
  await equip(app, chat, pluginId);
  await equip(app, chat, DATA_SERVICE);
  const folder = app.folder("本机包");
  putFiles(folder, {
    "skills/local/SKILL.md": skillText("local-only", "本机的"),
    "extensions/main.js": extensionText(toolText("roll_dice", "6")),
  });
  await install(chat, "path", folder);
  const parent = await toolsOf(chat);
  const own = ["install_package", "roll_dice", "data_inspect", "data_configure"];
  assert.deepEqual(
    own.filter((name) => parent.includes(name)),
    own,
  );
  assert.match(await chat.systemPrompt(), /^(?=.*parents-only)(?=.*local-only)/s);

  await lastCall(
    chat,
    delegate(chat, "single", { task: "甲", access: "full", replies: [say("好")] }),
  );
  const child = await requestOf(chat, "甲");
  assert.deepEqual(toolNames(child), ["read", "write", "edit", "bash"]);
  assert.doesNotMatch(systemPromptOf(child), /parents-only|local-only|data-service/);
  await removePackages(app);
});

test("an update waits to be delivered, can be rolled back, and ends when it is withdrawn", async () => {
  const { chat, pluginId, row, heard, acts } = await offer("versions");
  await equip(app, chat, pluginId);
  const state = async () => {
    await bridge.call("plugins.refresh", null);
    const { latest, installed, previous, missing } = await row();
    return [latest?.version, installed?.version, previous?.version, missing, await heard()];
  };
  const rollBack = () => bridge.call("plugins.rollBack", { pluginId });
  assert.notEqual(await codeOf(rollBack()), "internal");

  const second = await uploadRelease(admin, releaseOf("versions", "第二版"));
  assert.deepEqual(await state(), ["1.0.0", "1.0.0", undefined, null, "第一版"]);
  await setPublished(admin, second, true);
  assert.deepEqual(await state(), ["1.0.1", "1.0.0", undefined, null, "第一版"]);
  await acts.delivery(true);
  await acts.delivery(true);
  assert.deepEqual(await state(), ["1.0.1", "1.0.1", "1.0.0", null, "第二版"]);
  assert.match(
    (await bridge.call("plugins.contents", { pluginId })).skills[0]?.text ?? "",
    /第二版/,
  );
  await rollBack();
  assert.deepEqual(await state(), ["1.0.1", "1.0.0", "1.0.1", null, "第一版"]);
  await rollBack();

  await setPublished(admin, second, false);
  assert.deepEqual(await state(), ["1.0.0", "1.0.1", "1.0.0", "delivery", undefined]);
  assert.equal((await row()).installed?.withdrawn, true);
  await acts.delivery(true);
  assert.deepEqual([(await row()).missing, await heard()], [null, "第一版"]);
});

test("what only the project names is retained, and can only be disabled", async () => {
  const { record, chat, pluginId, heard, acts } = await offer("gone");
  const { projectId } = chat.at;
  await equip(app, chat, pluginId);
  await acts.delivery(false);
  await acts.library(false);
  await setPublished(admin, record, false);
  await bridge.call("plugins.refresh", null);
  const retained = async (id: string | null) =>
    (await pluginsFrom(app, "retained", id)).map((it) => [it.id, it.enabled, it.agentIds]);
  assert.deepEqual(
    [await retained(projectId), await retained(null), await heard()],
    [[["retained:gone", true, [chat.agent.id]]], [], undefined],
  );

  const enable = (enabled: boolean) =>
    bridge.call("plugins.enableInProject", { pluginId: "retained:gone", projectId, enabled });
  await enable(false);
  assert.notEqual(await codeOf(enable(true)), "internal");
  assert.deepEqual(await retained(projectId), [["retained:gone", false, [chat.agent.id]]]);
});

test("one failing source empties no other, and what is installed works offline", async () => {
  const { chat, pluginId, heard } = await offer("offline");
  const { projectId } = chat.at;
  await equip(app, chat, pluginId);
  const folder = app.folder("散装");
  putFiles(folder, { "SKILL.md": skillText("loose", "本机的") });
  await install(chat, "path", folder);
  const look = async (failing: string) => {
    const { plugins } = await boardOf(
      app,
      projectId,
      ({ problems }) => problems.map(({ source }) => source).join() === failing,
    );
    return plugins.map(({ id }) => id).filter((id) => /:(offline|loose)$/.test(id));
  };
  const both = await look("");
  assert.deepEqual(both.toSorted(), ["local:loose", pluginId]);

  for (const [source, route] of Object.entries({
    catalog: /^GET \/api\/plugins$/,
    library: /^GET \/api\/plugins\/library$/,
  })) {
    const mend = relay.spoil(route, "unsent");
    assert.deepEqual([await look(source), await heard()], [both, "第一版"]);
    mend();
  }

  const settings = readFileSync(chat.path(".makelore/project.json"));
  putFiles(chat.folder, { ".makelore/project.json": "{ 坏了" });
  assert.deepEqual(
    (await boardOf(app, projectId)).plugins.filter(({ id }) => both.includes(id)).length,
    2,
  );
  putFiles(chat.folder, { ".makelore/project.json": settings });
  assert.deepEqual(await look(""), both);
  await removePackages(app);
});

test("the next account on this computer has none of it, and the first finds it again", async () => {
  const { chat, pluginId, row, heard } = await offer("mine");
  await equip(app, chat, pluginId);
  const classmate = { name: "小刚", password: PUPIL.password };
  await school.addUser(classmate);
  await enter(classmate);
  const { inLibrary, installed } = await pluginOf(app, pluginId);
  assert.deepEqual([inLibrary, installed], [false, null]);

  await enter();
  await chat.reopen();
  assert.deepEqual([(await row()).missing, await heard()], [null, "第一版"]);
});
