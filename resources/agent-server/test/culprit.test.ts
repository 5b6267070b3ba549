// When the process dies or freezes, a file names the package whose code was running.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { DONE, extension, HELD, says, setUp, startServer } from "./support/index.ts";

const BYSTANDER = extension(
  "local:a-bystander-with-a-longer-name",
  'pi.on("input", async () => {});',
);
const GUILTY = "local:坏插件";

async function start(t: TestContext, body: string) {
  const project = await setUp(t, [HELD, says("好")]);
  const file = join(project.cwd, "culprit");
  const frozen = join(project.cwd, "frozen");
  const server = startServer({ MAKELORE_CULPRIT_FILE: file });
  const head = `import fs from "node:fs";
    function freeze() { fs.writeFileSync(${JSON.stringify(frozen)}, ""); for (;;); }`;
  const channel = project.connect({
    server,
    extensions: [BYSTANDER, extension(GUILTY, body, head)],
  });
  channel.prompt("你好");
  return { project, server, channel, frozen, culprit: () => readFileSync(file, "utf8").trim() };
}

for (const [how, body] of Object.entries({
  "exits while loading": "process.exit(3);",
  "aborts in a timer": 'pi.on("input", () => void setTimeout(() => process.abort()));',
  "exits after reading a file": 'pi.on("input", () => fs.stat(".", () => process.exit(3)));',
  "loops after an await": 'pi.on("input", async () => { await fs.promises.stat("."); freeze(); });',
})) {
  test(`a package that ${how} is named`, async (t) => {
    const { server, frozen, culprit } = await start(t, body);
    if (body.includes("freeze")) {
      while (!existsSync(frozen)) await delay(10);
      await server.kill();
    }
    await server.exitCode;

    assert.equal(culprit(), GUILTY);
  });
}

test("stray failures end nothing, and nobody is named for a kill from outside", async (t) => {
  const { project, server, channel, culprit } = await start(
    t,
    `pi.on("input", () => new Promise((resolve) => {
      Promise.reject(new Error("stray rejection"));
      setTimeout(() => { resolve(); throw new Error("stray exception"); });
    }));`,
  );
  await channel.next("delta");
  assert.equal(culprit(), "");
  project.double.release("held");
  assert.deepEqual(await channel.finish(), DONE);
  await server.kill();

  assert.match(server.output, /stray rejection.*stray exception/s);
  assert.equal(culprit(), "");
});

test("without extensions nothing is tracked, since their bundle is never loaded", async (t) => {
  const project = await setUp(t, [says("好")]);
  const file = join(project.cwd, "culprit");
  const channel = await project.open({ server: startServer({ MAKELORE_CULPRIT_FILE: file }) });

  assert.deepEqual(await channel.turn("你好"), DONE);
  assert.ok(!existsSync(file));
});
