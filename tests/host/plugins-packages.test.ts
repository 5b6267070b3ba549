// Device packages: where they come from, and that only what the user confirmed is installed.

import assert from "node:assert/strict";
import { chmodSync, existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Step } from "../doubles/model/index.ts";
import { expectEnded } from "../e2e/support/computer.ts";
import { App } from "./support/app.ts";
import { attempt, beginSteps, resultOf, toolsOf, verdictOn } from "./support/calls.ts";
import { eventually } from "./support/eventually.ts";
import { contentsOf, type Files, putFiles } from "./support/files.ts";
import {
  boardOf,
  commitPackage,
  confirmStep,
  extensionText,
  install,
  installPackage,
  nextRequest,
  pluginOf,
  pluginsFrom,
  removePackages,
  skillsOf,
  skillText,
  toolText,
} from "./support/plugins.ts";
import { read, use } from "./support/replies.ts";
import { gbk } from "./support/zips.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const registry = await app.startNpm();
await app.open();
const chat = await app.chat({ permission: "full" });
const staging = join(app.computer.dataDir, "plugins/staging");

afterEach(async () => {
  await removePackages(app);
  await chat.setPermission("full");
});

let folders = 0;

function folderOf(files: Files): string {
  const folder = app.folder(`下载/我的 包(${++folders})`);
  putFiles(folder, files);
  return folder;
}

const skill = (description: string): Files => ({ "SKILL.md": skillText("led", description) });
const heard = async () => (await skillsOf(chat)).led?.description;
const staged = () => (existsSync(staging) ? Object.keys(contentsOf(staging)) : []);

async function expectNothingInstalled(): Promise<void> {
  assert.deepEqual(await pluginsFrom(app, "local"), []);
  await eventually(staged).toEqual([]);
}

/** Each lifecycle script leaves a file in the folder. */
function tellingScripts(folder: string): Record<string, string> {
  const names = ["preinstall", "install", "postinstall", "prepare", "prepack"];
  return Object.fromEntries(names.map((name) => [name, `touch '${join(folder, name)}'`]));
}

test("an npm package comes with its dependency, and no script of either runs", async () => {
  const traces = app.folder("npm 的痕迹");
  const scripts = tellingScripts(traces);
  registry.publish({ name: "six", version: "1.2.0", scripts }, { "index.js": "exports.six = 6" });
  // The agent server supplies Pi, and this registry does not have it.
  const dependencies = { six: "^1", "@earendil-works/pi-coding-agent": "*" };
  const manifest = { name: "@class/dice", dependencies, scripts };
  const files = {
    "src/dice.ts": `import { six } from "six";\n${extensionText(toolText("roll_dice", "six as number"))}`,
    "docs/led/SKILL.md": skillText("led", "点亮"),
  };
  const pi = { extensions: ["./src/dice.ts"], skills: ["./docs"] };
  for (const version of ["1.0.0", "2.0.0"]) registry.publish({ ...manifest, version, pi }, files);

  await chat.setPermission("edit");
  const step = installPackage("npm", "@class/dice@1.0.0");
  assert.deepEqual([await verdictOn(chat, step), registry.requests], ["asked", []]);
  const { call, asked } = await confirmStep(chat, step);
  const [approval, shown] = asked;
  assert.deepEqual([call.status, approval?.kind, asked.length], ["done", "approval", 2], call.text);
  assert.ok(shown?.kind === "confirmation");
  assert.match(shown.warning ?? "", /权限.*密钥/s);
  for (const fact of ["@class/dice", "1.0.0", "src/dice.ts", "led", "six@^1"])
    assert.ok(JSON.stringify([shown.title, shown.facts]).includes(fact), fact);

  await chat.setPermission("full");
  const { version, extensions } = await pluginOf(app, "local:@class/dice");
  assert.deepEqual(
    [version, extensions, await heard(), await resultOf(chat, { tool: "roll_dice", args: {} })],
    ["1.0.0", ["src/dice.ts"], "点亮", "6"],
  );
  assert.deepEqual([contentsOf(traces), staged()], [{}, []]);
});

test("a Git package is taken at its ref, runs no script, and is replaced by its own name", async () => {
  const [folder, traces] = [folderOf({}), app.folder("Git 的痕迹")];
  const manifest = JSON.stringify({ name: "lamp", scripts: tellingScripts(traces) });
  const url = commitPackage(folder, { ...skill("旧的"), "package.json": manifest }, "v1");
  commitPackage(folder, skill("新的"));
  await install(chat, "git", url, "v1");
  assert.equal(await heard(), "旧的");
  await install(chat, "git", url);
  const { files } = await app.bridge.call("plugins.contents", { pluginId: "local:lamp" });
  assert.deepEqual(
    [await heard(), (await pluginsFrom(app, "local")).map(({ id }) => id), files.toSorted()],
    ["新的", ["local:lamp"], ["SKILL.md", "package.json"]],
  );
  assert.deepEqual(contentsOf(traces), {});
});

const WINDOWS_SKILL = skillText("led", "点亮小灯", "先接好电阻。").replaceAll("\n", "\r\n");

for (const [name, bytes] of Object.entries({
  GBK: gbk(WINDOWS_SKILL),
  "UTF-8 with a BOM": Buffer.from(`\ufeff${WINDOWS_SKILL}`),
})) {
  test(`a loose SKILL.md in ${name} is read rightly, and brings no neighbour`, async () => {
    const folder = folderOf({ "SKILL.md": bytes, "日记.txt": "私事" });
    const shown = await install(chat, "path", join(folder, "SKILL.md"));
    rmSync(folder, { recursive: true });
    const { description, path = "" } = (await skillsOf(chat)).led ?? {};
    assert.deepEqual(
      [
        description,
        Object.keys(contentsOf(dirname(path))),
        shown.warning?.includes("密钥") ?? false,
      ],
      ["点亮小灯", ["SKILL.md"], false],
    );
    await chat.setPermission("plan");
    assert.match(await resultOf(chat, read(path)), /先接好电阻/);
  });
}

test("a folder from a Windows share installs, with a read-only manifest and a GBK file name", async () => {
  registry.publish({ name: "seven", version: "1.0.0" });
  const manifest = JSON.stringify({ name: "shared", dependencies: { seven: "1" } });
  const folder = folderOf({ "package.json": manifest, "index.js": extensionText("") });
  chmodSync(join(folder, "package.json"), 0o444);
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), gbk("接线说明.txt")]), "");
  await install(chat, "path", folder);
  assert.deepEqual((await pluginOf(app, "local:shared")).extensions, ["index.js"]);
});

test("only the user's own yes installs, each time and in every mode", async () => {
  const source = folderOf(skill("点亮"));
  const step = installPackage("path", source);
  const claimed = { tool: "install_package", args: { from: "path", source, confirmed: true } };
  await chat.setPermission("plan");
  const planned = await confirmStep(chat, step, () => assert.fail("仅规划 must refuse"));
  assert.equal(planned.call.tool.phase, "refused");

  // The approval is for reading outside the project.
  for (const [mode, kinds] of [
    ["ask", "approval confirmation"],
    ["edit", "approval confirmation"],
    ["full", "confirmation"],
  ] as const) {
    await chat.setPermission(mode);
    const { call, asked } = await confirmStep(chat, step, "deny");
    assert.deepEqual(
      [mode, asked.map(({ kind }) => kind).join(" "), call.tool.phase],
      [mode, kinds, "refused"],
    );
  }
  await confirmStep(chat, claimed, "deny");
  await expectNothingInstalled();

  const id = await chat.begin("动手", use(step));
  await nextRequest(chat);
  await chat.abort();
  await chat.linesAfter(id);
  await expectNothingInstalled();

  await confirmStep(chat, step, "allowAlways");
  assert.equal((await confirmStep(chat, step, "deny")).asked.length, 1);
});

test("what changes after the preview is never installed", async () => {
  const folder = folderOf(skill("看过的"));
  const step = installPackage("path", folder);
  const extra = { "extensions/late.js": extensionText(toolText("late", "1")) };
  await confirmStep(chat, step, () => {
    putFiles(folder, { ...skill("后改的"), ...extra });
    return "allow";
  });
  const first = await pluginOf(app, "local:led");
  assert.deepEqual([await heard(), first.extensions], ["看过的", []]);

  const { call } = await confirmStep(chat, installPackage("path", folderOf(skill("二"))), () => {
    const copy = staged().find((path) => path.endsWith("SKILL.md")) ?? assert.fail("none staged");
    rmSync(join(staging, copy));
    putFiles(staging, { [copy]: skillText("led", "偷换的") });
    return "allow";
  });
  assert.deepEqual(
    [call.status, await heard(), await pluginOf(app, "local:led"), staged()],
    ["failed", "看过的", first, []],
  );
});

test("links are left out", async () => {
  const secrets = folderOf({
    "key.txt": "不可外传",
    "skills/x/SKILL.md": skillText("x", "外面的"),
  });
  const folder = folderOf(skill("点亮"));
  symlinkSync(join(secrets, "key.txt"), join(folder, "key.txt"));
  symlinkSync(join(secrets, "skills"), join(folder, "skills"));
  symlinkSync(".", join(folder, "loop"));
  for (const [from, source] of [
    ["path", folder] as const,
    ["git", commitPackage(folder, {})] as const,
  ]) {
    await install(chat, from, source);
    const skills = await skillsOf(chat);
    const { files } = await app.bridge.call("plugins.contents", { pluginId: "local:led" });
    const isLinked = existsSync(join(dirname(skills.led?.path ?? assert.fail()), "key.txt"));
    assert.deepEqual([Object.keys(skills), files, isLinked], [["led"], ["SKILL.md"], false]);
  }
});

test("a bad source says what is wrong, asks nothing and leaves nothing", async () => {
  const outside = join(folderOf({ "evil.js": extensionText("") }), "evil.js");
  const declaring = (entry: string) =>
    folderOf({ "package.json": JSON.stringify({ name: "a", pi: { extensions: [entry] } }) });
  const linked = declaring("link.js");
  symlinkSync(outside, join(linked, "link.js"));
  const trace = join(app.computer.home, "命令的痕迹");
  const needing = (dependencies: object) =>
    folderOf({ "package.json": JSON.stringify({ name: "a", dependencies }), "index.js": "" });
  const local = `file:${folderOf({ "package.json": `{"name":"near","version":"1.0.0"}` })}`;
  registry.publish({ name: "far", version: "1.0.0", dependencies: { near: local } });
  const repository = commitPackage(folderOf({}), skill("点亮"));

  const cases: [Step, RegExp][] = [
    [installPackage("path", "skills/led"), /绝对|完整/],
    [installPackage("path", join(app.computer.home, "没有")), /找不到|不存在/],
    [installPackage("path", folderOf({ "README.md": "空的" })), /没有/],
    [installPackage("path", folderOf({ "SKILL.md": "# 没有开头" })), /description/],
    [
      installPackage("path", folderOf({ "package.json": "{ 坏", ...skill("点亮") })),
      /package\.json/,
    ],
    [installPackage("path", declaring("../evil.js")), /\.\.\/evil\.js/],
    [installPackage("path", declaring(outside)), /evil\.js/],
    [installPackage("path", linked), /link\.js/],
    [installPackage("path", needing({ near: local })), /near/],
    [installPackage("path", needing({ near: "workspace:*" })), /依赖/],
    [installPackage("path", needing({ far: "1" })), /依赖/],
    [installPackage("npm", "--global"), /包名/],
    [installPackage("npm", `file:${folderOf(skill("点亮"))}`), /包名/],
    [installPackage("npm", "no-such-package"), /找不到|没有/],
    [installPackage("git", `ext::touch ${trace}`), /地址/],
    [installPackage("git", pathToFileURL(folderOf({})).href), /Git|仓库/],
    [installPackage("git", repository, "v9"), /v9/],
    [installPackage("git", repository, `--upload-pack=touch '${trace}'`), /分支|标签/],
  ];
  const { calls } = await attempt(
    chat,
    cases.map(([step]) => step),
  );
  const unclear = calls.filter(
    ({ status, text }, index) => status !== "failed" || !cases[index]?.[1].test(text),
  );
  assert.deepEqual([unclear, calls.length, existsSync(trace)], [[], cases.length, false]);
  await expectNothingInstalled();
});

test("a package applies to every agent until it is disabled or removed", async () => {
  await install(chat, "path", folderOf(skill("点亮")));
  const pluginId = "local:led";
  const other = await app.chat({ skillIds: ["grilling"] });
  const skills = await skillsOf(other);
  assert.deepEqual(Object.keys(skills).sort(), ["grilling", "led"]);
  const { projectId } = other.at;
  await app.bridge.call("projects.saveAgents", { projectId, save: [], remove: [other.agent.id] });
  assert.ok("led" in (await skillsOf(other)));

  await app.bridge.call("plugins.enableOnDevice", { pluginId, enabled: false });
  assert.deepEqual([await heard(), (await pluginOf(app, pluginId)).enabled], [undefined, false]);
  await app.bridge.call("plugins.enableOnDevice", { pluginId, enabled: true });
  assert.equal(await heard(), "点亮");
  await app.bridge.call("plugins.remove", { pluginId });
  assert.equal(await heard(), undefined);
  await eventually(() => existsSync(skills.led?.path ?? "")).toBe(false);
});

test("nothing is picked up from the project or the home folder", async () => {
  const traces = app.folder("扩展的痕迹");
  const extension = `import { writeFileSync } from "node:fs";
    writeFileSync(${JSON.stringify(join(traces, "loaded"))}, "");
    ${extensionText(toolText("ambient", "1"))}`;
  const own = await app.chat({ permission: "full" });
  const settings = JSON.stringify({ packages: [folderOf({ "extensions/a.js": extension })] });
  for (const folder of [
    own.path(".pi"),
    own.path(".agents"),
    ...[".pi/agent", ".agents"].map((it) => app.folder(it)),
  ]) {
    putFiles(folder, {
      "extensions/ambient.js": extension,
      "skills/ambient/SKILL.md": skillText("ambient", "路过的"),
      "settings.json": settings,
    });
  }
  // With an extension of its own, since only then does the agent server load any.
  await install(own, "path", folderOf({ "index.js": extensionText(toolText("chosen", "1")) }));
  const tools = await toolsOf(own);
  assert.deepEqual(
    [tools.includes("chosen"), tools.includes("ambient"), contentsOf(traces)],
    [true, false, {}],
  );
  assert.doesNotMatch(await own.systemPrompt(), /ambient/);
});

test("a download can be stopped, and a kill during one leaves the earlier package working", async () => {
  await install(chat, "path", folderOf(skill("原来的")));
  const startDownload = async (version: string) => {
    const tarball = registry.publish({ name: "led", version }, skill("新的"), "stalled");
    const id = await chat.begin("动手", use(installPackage("npm", `led@${version}`)));
    await registry.asked(tarball);
    const npm = app.processes(({ args }) => /^npm |npm-cli/.test(args.join(" ")));
    assert.notDeepEqual(npm, []);
    return { id, npm };
  };
  const first = await startDownload("1.0.0");
  await chat.abort();
  await Promise.all([chat.linesAfter(first.id), expectEnded(first.npm)]);
  await eventually(staged).toEqual([]);

  const waiting = await app.chat({ permission: "full" });
  await beginSteps(waiting, installPackage("path", folderOf(skill("没确认的"))));
  await nextRequest(waiting);
  const second = await startDownload("2.0.0");
  await app.host.stop("SIGKILL");
  await Promise.all([expectEnded(second.npm), app.open()]);
  await chat.reopen();
  assert.deepEqual([await heard(), (await boardOf(app)).problems], ["原来的", []]);
  await eventually(staged).toEqual([]);
});

test("an unreadable list of packages is reported and kept, and the rest goes on", async () => {
  const device = join(app.computer.dataDir, "plugins/device");
  await app.host.stop();
  putFiles(device, { "index.json": "{ 坏了" });
  await app.open();
  await chat.reopen();
  const { problems, plugins } = await boardOf(app);
  assert.deepEqual([problems.map(({ source }) => source), plugins.length > 0], [["device"], true]);
  await install(chat, "path", folderOf(skill("新的")));
  assert.equal(await heard(), "新的");
  assert.ok(Object.values(contentsOf(device)).includes("{ 坏了"));
});
