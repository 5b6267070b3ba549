// What a release job builds and packs, with the real npm and Vite and no network.

import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesIn } from "../e2e/support/computer.ts";
import { unzip } from "../e2e/support/zip.ts";
import { sharedApp } from "./support/app.ts";
import { codeOf, type ProjectKind, refusalOf } from "./support/bridge.ts";
import { contentsOf, putFiles } from "./support/files.ts";
import { NO_BROWSER, pageWith, Release, sha256 } from "./support/publish.ts";

const app = await sharedApp(NO_BROWSER);
const { bridge, computer } = app;

/** The files of the archive that the server keeps under that hash. */
function stored(hash = ""): Record<string, string> {
  const found = [...filesIn(computer.serverDir)].find(([, bytes]) => sha256(bytes) === hash);
  return contentsOf(unzip(computer, found?.[1] ?? assert.fail("the server has no such archive")));
}

test("only a Vite project can be published, once its build is approved for that folder", async () => {
  const [custom, game] = [new Release(app, await app.createProject()), await Release.create(app)];
  const kindOf = async ({ at }: Release) => (await bridge.read("projects.watch", at)).kind;
  const setKind = (kind: ProjectKind) => bridge.call("projects.setKind", { ...custom.at, kind });
  const refusals = async () => [
    await codeOf(custom.start()),
    await codeOf(custom.start("publish.submit")),
    await codeOf(bridge.call("publish.export", custom.at)),
  ];
  assert.deepEqual([await kindOf(custom), await kindOf(game)], ["custom", "game"]);
  assert.deepEqual(await refusals(), Array(3).fill("invalidInput"));
  assert.match((await refusalOf(setKind("game"))).message, /Vite/);

  custom.put({ ...pageWith("你好"), "package.json": `{"devDependencies":{"vite":"*"}}` });
  await setKind("app");
  await custom.until(({ isVite, buildApproved }) => isVite && !buildApproved);
  assert.equal(await kindOf(custom), "app");
  assert.deepEqual(await refusals(), Array(3).fill("forbidden"));

  await bridge.call("publish.approveBuild", custom.at);
  await custom.until(({ buildApproved }) => buildApproved);
  const path = `${custom.folder} 搬走了`;
  renameSync(custom.folder, path);
  await bridge.call("projects.relocate", { ...custom.at, path });
  assert.equal(await codeOf(bridge.call("publish.export", custom.at)), "forbidden");
  assert.equal(await bridge.call("publish.status", custom.at), null);
});

test("a template builds offline to the same bytes anywhere, with nothing private in them", async () => {
  const name = `星星 & 月亮 ${randomUUID().slice(0, 4)}`;
  const release = await Release.create(app, { "public/图 片/说明.txt": "公开的" }, "game", name);
  const inProject = (path: string) => join(release.folder, path);
  const isOwn = ([path]: [string, string]) => !/^(node_modules|\.makelore)\//.test(path);
  const source = Object.fromEntries(Object.entries(contentsOf(release.folder)).filter(isOwn));
  assert.ok(source["index.html"]?.includes(name.replace("&", "&amp;")));
  assert.ok(source["AGENTS.md"]?.includes(name));

  const hidden = [".git/config", ".makelore/x", ".pmem/x.md", "src/node_modules/x.js", "../外面"];
  release.put(Object.fromEntries(hidden.map((path) => [path, "不外传"])));
  release.put({ ".env": "VITE_A=不外传", "public/.env.local": "不外传" });
  symlinkSync(inProject("../外面"), inProject("public/外链.txt"));
  symlinkSync(computer.dataDir, inProject("数据"));
  // The project gets its key, in `.makelore`, at its first submission.
  const state = () =>
    [...filesIn(release.folder)].flatMap(([path, bytes]) =>
      /\.makelore\/project\.json$|\/数据\//.test(path) ? [] : `${path} ${sha256(bytes)}`,
    );
  const before = state();

  const job = await release.start("publish.submit");
  assert.deepEqual([job.status, job.version, job.preflight], ["done", 1, []]);
  assert.match(job.log, /built in/);
  assert.match(job.notes.join("\n"), /\.env.*外链\.txt.*数据.*\n.*跳过了预检/);
  assert.deepEqual(await bridge.call("publish.status", release.at), job);
  assert.deepEqual(state(), before);
  const { id: workId, versions } = await release.work(({ versions }) => versions.length > 0);
  const build = stored(versions[0]?.buildSha256);
  assert.deepEqual(stored(versions[0]?.sourceSha256), source);
  assert.equal(build["图 片/说明.txt"], "公开的");
  assert.match(build["index.html"] ?? "", /src="\.\/assets\//);
  assert.doesNotMatch(JSON.stringify(build), /不外传/);

  // As a classmate's copy: other dates, and no packages.
  for (const path of Object.keys(source)) utimesSync(inProject(path), 1e9, 1e9);
  rmSync(inProject("node_modules"), { recursive: true });
  await bridge.call("publish.review", { workId, number: 1, approve: false, reason: "再来一次" });
  const [second, first] = (await release.submit()).versions;
  assert.deepEqual(
    [second?.number, second?.sourceSha256, second?.buildSha256],
    [2, first?.sourceSha256, first?.buildSha256],
  );
});

test("an API key stops the job and names its file, without being repeated", async () => {
  const [shaped, ownKey] = [`sk-${randomBytes(16).toString("hex")}`, "school~gate~pass/autumn"];
  await app.addModel(await app.startModel(), { connection: { apiKey: ownKey } });
  const release = await Release.create(app, pageWith("你好"));
  const check = async (file: string, content: string, stage: string, named: RegExp) => {
    release.put({ [file]: content });
    const job = await release.failure();
    assert.match(job.error.message, named);
    assert.match(job.repair ?? "", named);
    assert.equal(job.stage, stage);
    for (const key of [shaped, ownKey]) assert.ok(!JSON.stringify(job).includes(key));
    rmSync(join(release.folder, file));
  };
  await check("笔记/备忘.md", `# 备忘\r\n${shaped}`, "snapshot", /笔记\/备忘\.md.*第 2 行/);
  await check("src/ai.js", `ask("${ownKey}")`, "snapshot", /src\/ai\.js/);

  putFiles(computer.home, { 密钥: shaped });
  release.put({ "src/main.js": "document.title = KEY" });
  const config = `import { readFileSync } from "node:fs";
    const key = readFileSync(process.env.HOME + "/密钥", "utf8");
    console.log(key);
    export default { define: { KEY: JSON.stringify(key) } };`;
  await check("vite.config.js", config, "pack", /assets\/.*\.js/);
  assert.deepEqual((await release.until()).work, null);
});

test("a failed build is the awaited call's error, and asks for a repair in the project's paths", async () => {
  const release = await Release.create(app, pageWith("你好", `import "./关卡 一.js";`));
  const error = await refusalOf(release.start("publish.submit"));
  const job = (await bridge.call("publish.status", release.at)) ?? assert.fail();
  assert.deepEqual([job.status, job.stage, job.error], ["failed", "build", error]);
  for (const text of [job.repair ?? "", job.log]) {
    assert.ok(text.includes(" src/main.js:1") && text.includes("./关卡 一.js"), text);
    assert.ok(!text.includes(computer.dataDir) && !text.includes("\x1b"), text);
  }
  await bridge.call("publish.dismiss", release.at);
  await release.until(({ job, work }) => job === null && work === null);
});

test("a slip in package.json or its lock is named with its line, not blamed on the network", async () => {
  const release = await Release.create(app);
  for (const file of ["package-lock.json", "package.json"]) {
    release.put({ [file]: `{\r\n"name": "a",}` });
    const { error, repair } = await release.failure();
    assert.match(error.message, RegExp(`${file}.*第 2 行`));
    assert.match(repair ?? "", RegExp(`${file}.*第 2 行`));
  }
});

test("an added dependency comes from the chosen registry, and its install script does not run", async () => {
  const release = await Release.create(app, pageWith("", `import a from "dice"; alert(a);`));
  release.editManifest({ dependencies: { dice: "1.0.0" } });
  const offline = await release.failure();
  assert.deepEqual(
    [offline.stage, offline.error.code, offline.repair],
    ["install", "unreachable", null],
  );
  assert.match(offline.error.message, /镜像/);

  const [registry, ran] = [await app.startNpm(), join(computer.home, "脚本运行过")];
  const tarball = registry.publish(
    { name: "dice", version: "1.0.0", type: "module", scripts: { postinstall: `touch '${ran}'` } },
    { "index.js": `export default "six-sided";` },
  );
  assert.equal(
    await codeOf(bridge.call("network.setRegistry", { url: "ftp://镜像" })),
    "invalidInput",
  );
  await bridge.call("network.setRegistry", { url: ` npm config set registry ${registry.url}\n` });
  assert.deepEqual(await bridge.call("network.registry", null), { url: registry.url });
  const { versions } = await release.submit();
  assert.match(JSON.stringify(stored(versions[0]?.buildSha256)), /six-sided/);
  assert.deepEqual([registry.requests, existsSync(ran)], [["/dice", tarball], false]);
});
