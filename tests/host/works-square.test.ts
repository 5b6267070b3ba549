// `works-square` as a school's technician runs it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { voiceOf } from "../doubles/vendor/index.ts";
import { fromWav, tone, toWav } from "../doubles/wav.ts";
import { Haystack } from "../e2e/support/leaks.ts";
import { type Env, outcomeOf } from "../e2e/support/processes.ts";
import { putFiles } from "./support/files.ts";
import { stall } from "./support/replies.ts";
import { SCHOOL_MODEL } from "./support/services.ts";
import { User } from "./support/user.ts";

const CHAT = "/api/gateway/v1/chat/completions";
const QUESTION = { model: SCHOOL_MODEL, messages: [{ role: "user", content: "问" }], stream: true };

function start({ computer }: User, args: string[], env?: Env) {
  return computer.start(computer.program("works-square"), args, env);
}

function metrics(address: string, token: string): Promise<Response> {
  return fetch(`${address}/metrics`, { headers: { authorization: `Bearer ${token}` } });
}

async function schoolWithVendor(user: User) {
  const [school, vendor] = await Promise.all([user.startSchool(), user.startVendor()]);
  const admin = await school.admin();
  return { school, vendor, admin, vendorId: await admin.addVendor(vendor) };
}

test("a flag outranks the environment, which outranks the config file", async () => {
  await using user = new User();
  const folder = user.folder("配置");
  const text = 'data_dir = "数据"\r\nlisten = "127.0.0.1:0"\r\nmetrics_token = "file"\r\n';
  putFiles(folder, { "学校.toml": `\ufeff${text}` });
  const check = async (args: string[], env: Env, dataDir: string, token: string) => {
    const server = start(user, ["serve", "--config", join(folder, "学校.toml"), ...args], env);
    const { status } = await metrics(await server.firstLine(), token);
    assert.deepEqual([status, existsSync(join(folder, dataDir, "works.db"))], [200, true]);
  };
  const env = { WORKS_DATA_DIR: join(folder, "环境"), WORKS_METRICS_TOKEN: "007" };
  await check([], {}, "数据", "file");
  await check([], env, "环境", "007");
  await check(["--data-dir", join(folder, "参数")], env, "参数", "007");
});

function checkRefused(name: string, file: string, env: Env, advice: RegExp): void {
  test(`it does not start with ${name}`, async () => {
    await using user = new User();
    const folder = user.folder("数据");
    putFiles(folder, { "works-square.toml": file });
    const server = start(user, ["serve", "--data-dir", folder, "--listen", "127.0.0.1:0"], env);
    const { code, stdout, stderr } = await outcomeOf(server);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, advice);
    assert.doesNotMatch(stderr, /hunter2/);
  });
}

checkRefused("a misspelt key", "[limits]\nproject_quota = 5", {}, /第 2 行有误/);
checkRefused("a word for a number", "", { WORKS_LIMITS_PROJECT_QUOTA_MB: "多" }, /环境变量有误/);
checkRefused("a short master key", "", { WORKS_MASTER_KEY: "hunter2" }, /至少需要 32 个字符/);

test("speech works in both directions, in both vendors' shapes", async () => {
  await using user = new User();
  const { vendor, admin, vendorId: dashScope } = await schoolWithVendor(user);
  const draft = { provider: "custom", baseUrl: vendor.baseUrl, apiKey: vendor.key };
  await admin.ask("PUT", "/api/admin/vendors/other", draft);
  for (const [vendorId, ear, mouth] of [
    [dashScope, "qwen3-asr-flash", "qwen3-tts-flash"],
    [dashScope, "qwen3-asr-flash", "cosyvoice-v3-flash"],
    ["other", "whisper-1", "tts-1"],
    ["other", "gpt-transcribe", "tts-1"],
  ] as const) {
    await admin.pick("transcription", { vendorId, model: ear });
    await admin.pick("speech", { vendorId, model: mouth });
    const heard = await admin.ask(
      "POST",
      "/api/speech/transcriptions?module=code&language=zh",
      toWav(tone()),
    );
    const spoken = await admin.fetch("POST", "/api/speech/syntheses?module=code", { text: "你好" });
    assert.deepEqual(heard, { text: vendor.transcript });
    assert.deepEqual(fromWav(Buffer.from(await spoken.arrayBuffer())), voiceOf("你好"));
    assert.deepEqual([vendor.heard.at(-1)?.model, vendor.spoken.at(-1)?.model], [ear, mouth]);
  }
});

test("metrics need their token, and count calls and points", async () => {
  await using user = new User();
  const { school, vendor, admin } = await schoolWithVendor(user);
  assert.equal((await metrics(school.address, admin.token)).status, 401);
  await school.restart(undefined, { WORKS_METRICS_TOKEN: "prometheus" });
  vendor.script([{ usage: { input: 0, output: 1500 } }]);
  await (await admin.fetch("POST", CHAT, QUESTION)).text();
  const lines = (await (await metrics(school.address, "prometheus")).text()).split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      `works_requests_total{route="${CHAT}",status="200"} 1`,
      'works_points_total{ability="chat"} 1.5',
    ]),
  );
});

test("told to stop, it takes no new request, but finishes and settles an answer", async () => {
  await using user = new User();
  const { school, vendor, admin } = await schoolWithVendor(user);
  vendor.script([{ ...stall("想一想"), usage: { input: 0, output: 2000 } }]);
  const answer = await admin.fetch("POST", CHAT, QUESTION);
  const exit = once(school.program.child, "exit");
  school.program.child.kill("SIGTERM");
  const health = () =>
    fetch(`${school.address}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(health, { timeout: 15_000 }).toBe(false);
  vendor.release("go");
  assert.match(await answer.text(), /想一想.*data: \[DONE\]\n\n$/s);
  assert.deepEqual(await exit, [0, null]);
  await school.restart();
  assert.equal((await admin.ask<{ used: number }>("GET", "/api/points")).used, 2);
});

test("a vendor's key is in no log or file, and opens only with its master key", async () => {
  await using user = new User();
  const { school, vendor, admin, vendorId } = await schoolWithVendor(user);
  const env = { WORKS_LOG: "trace", WORKS_MASTER_KEY: "主".repeat(32) };
  await school.restart(undefined, env);
  const connect = () =>
    admin.ask("POST", "/api/admin/services/test", { ability: "chat", model: SCHOOL_MODEL });
  await assert.rejects(connect(), /主密钥变了/);
  await admin.addVendor(vendor, vendorId);
  await connect();
  vendor.fail("badKey");
  const hay = new Haystack();
  hay.add("reply", await (await admin.fetch("POST", CHAT, QUESTION)).text());
  hay.add("audit", JSON.stringify(await admin.ask("GET", "/api/admin/audit")));
  const { program } = school;
  await school.stop();
  hay.add("log", program.output);
  hay.addFolder("data", school.dataDir);
  const secrets = [vendor.key, admin.token, env.WORKS_MASTER_KEY];
  assert.deepEqual(
    secrets.flatMap((secret) => hay.find(secret)),
    [],
  );
});
