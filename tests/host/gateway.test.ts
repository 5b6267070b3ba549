// Real Pi, with a school's models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { partsOf, type Reply } from "../doubles/model/index.ts";
import { Haystack } from "../e2e/support/leaks.ts";
import { App, PUPIL } from "./support/app.ts";
import type { ThinkingLevel } from "./support/bridge.ts";
import { png } from "./support/files.ts";
import { bash, OVERFLOW, read, say, use, write } from "./support/replies.ts";
import { addDashScope, gatewayChat, joinSchool, SCHOOL_MODEL } from "./support/services.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { school, admin, vendor, vendorId } = await joinSchool(app);

async function lastRequest() {
  return (await vendor.requests()).at(-1)?.body ?? assert.fail("nothing was sent");
}

async function used({ bridge }: App): Promise<number> {
  return (await bridge.call("services.balance", null)).used;
}

test("a pupil's agent uses tools, and pays for the tokens that the vendor counted", async () => {
  const chat = await gatewayChat(app, vendor);
  const usage = { input: 5000, output: 1000 };
  const lines = await chat.turn(
    "做网页",
    { ...use(write("index.html", "<h1>贪吃蛇</h1>")), usage },
    { ...say("好了"), usage: { input: 0, output: 500 } },
  );
  assert.deepEqual(
    [lines.at(-1), readFileSync(chat.path("index.html"), "utf8"), await used(app)],
    ["text: 好了", "<h1>贪吃蛇</h1>", 2.5],
  );
  const { days } = await app.bridge.call("services.usage", { days: 7 });
  assert.equal(
    days.reduce((sum, { calls }) => sum + calls, 0),
    2,
  );
});

test("the school's account has its models' capabilities, no key, and cannot be removed", async () => {
  const [account, ...others] = await app.bridge.read("models.accounts", null);
  assert.ok(account);
  const models = account.models.map((it) => [it.settings.id, it.vision, it.thinkingLevels.join()]);
  assert.deepEqual(
    [account.name, account.provider, account.key, others],
    ["学校的模型", "school", "none", []],
  );
  assert.deepEqual(models, [
    [SCHOOL_MODEL, true, "off,medium"],
    ["qwen3.8-max", false, "low,medium,high"],
  ]);
  await assert.rejects(app.bridge.call("models.remove", { accountId: account.id }), /服务器/);
});

function checkThinking(modelId: string, thinkingLevel: ThinkingLevel, expected: unknown[]): void {
  test(`${modelId} at ${thinkingLevel} gets its vendor's own fields`, async () => {
    const chat = await gatewayChat(app, vendor, { modelId, thinkingLevel });
    const lines = await chat.turn("想想", use({ reasoning: "嗯" }, { text: "好" }));
    const { enable_thinking, reasoning_effort, messages } = await lastRequest();
    assert.deepEqual(lines, ["thinking: 嗯", "text: 好"]);
    assert.deepEqual(
      [messages[0]?.role, enable_thinking, reasoning_effort],
      ["system", ...expected],
    );
  });
}

checkThinking(SCHOOL_MODEL, "off", [false, undefined]);
checkThinking(SCHOOL_MODEL, "medium", [true, undefined]);
checkThinking("qwen3.8-max", "high", [true, "xhigh"]);

test("a picture reaches the vendor", async () => {
  const chat = await gatewayChat(app, vendor);
  vendor.script([say("看到了")]);
  await chat.linesAfter(
    await chat.send("看", { attachments: [await chat.upload("图.png", png())] }),
  );
  const parts = (await lastRequest()).messages.flatMap(partsOf);
  assert.equal(parts.filter(({ type }) => type === "image_url").length, 1);
});

test("an overflow in Chinese still compacts", async () => {
  const chat = await gatewayChat(app, vendor);
  for (const text of ["甲", "乙", "丙", "丁", "一"]) await chat.turn(text, say("1"));
  // Pi asks for a second summary when it cuts inside a turn.
  const second = { ...say("前半段"), when: "# Conversation" };
  const [summary, ...rest] = await chat.turn("二", ...OVERFLOW, second, say("2"));
  assert.match(summary ?? "", /^compaction: 前情提要/);
  assert.deepEqual(rest, ["text: 2"]);
});

test("stopping cancels the vendor's call, and frees what was reserved", async () => {
  const [chat, before] = [await gatewayChat(app, vendor), await used(app)];
  await chat.beginStalled("慢慢想");
  const reserved = (await used(app)) - before;
  await chat.abort();
  await vendor.unfinished();
  await expect.poll(() => used(app), { timeout: 60_000 }).toBeLessThan(before + reserved / 2);
});

test("a key that the school changes in mid-run is used by the next request", async () => {
  const chat = await gatewayChat(app, vendor);
  const id = await chat.begin("看看", use({ text: "先看" }, { gate: "key" }, read(".")), say("完"));
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "先看");
  vendor.key = "9d2f.ReplacedKey";
  await admin.addVendor(vendor, vendorId);
  vendor.release("key");
  assert.equal((await chat.linesAfter(id)).at(-1), "text: 完");
});

for (const [failure, message] of [
  ["badKey", "服务商不接受这个 API 密钥。请管理员在“模型与服务”里重新填写。"],
  ["balance", "服务商那里的余额不足。请管理员充值后再试。"],
  ["refusal", "内容没有通过服务商的审核。请换一种说法，或新建一个对话。"],
] as const) {
  test(`the vendor's ${failure} is explained, tried once and free`, async (t) => {
    t.after(() => vendor.recover());
    const chat = await gatewayChat(app, vendor);
    const [points, calls] = [await used(app), (await vendor.requests()).length];
    vendor.fail(failure);
    assert.deepEqual(await chat.turn("在吗"), [`error service: ${message}`]);
    assert.deepEqual([await used(app), (await vendor.requests()).length], [points, calls + 1]);
    vendor.recover();
    assert.deepEqual(await chat.turn("现在呢", say("在")), ["text: 在"]);
  });
}

for (const [name, fault] of [
  ["rate limit", { error: { status: 429, body: { error: { code: "limit_requests" } } } }],
  ["broken stream", use({ text: "一半" }, { cut: true })],
] satisfies [string, Reply][]) {
  test(`the vendor's ${name} is tried again`, async () => {
    const chat = await gatewayChat(app, vendor);
    const lines = await chat.turn(name, { ...fault, when: name }, { ...say("在"), when: name });
    assert.equal(lines.at(-1), "text: 在");
  });
}

test("points that run out in mid-run keep the work, and more points let it go on", async () => {
  const chat = await gatewayChat(app, vendor);
  const allowance = (await used(app)) + 3;
  await admin.changePerson(PUPIL.name, { allowance });
  const dear = { ...use(write("a.txt", "留下")), usage: { input: 100, output: 5000 } };
  assert.match(
    (await chat.turn("写", dear)).at(-1) ?? "",
    /^error outOfPoints: 你.*的设计点不够了。请让老师联系管理员增加额度/,
  );
  assert.equal(readFileSync(chat.path("a.txt"), "utf8"), "留下");
  assert.equal((await app.bridge.call("services.balance", null)).remaining, 0);
  await admin.changePerson(PUPIL.name, { allowance: null });
  assert.deepEqual(await chat.turn("继续", say("好")), ["text: 好"]);
});

test("the agent server has only the gateway's token, and its tools have none", async () => {
  let sent = "";
  school.overhear = (bytes) => {
    sent += bytes.toString("latin1");
  };
  const chat = await gatewayChat(app, vendor, { permission: "full" });
  await chat.turn("看看", use(bash("env")), say("完"));
  const heads = sent.matchAll(/POST \/api\/gateway\/v1\/.*?authorization: Bearer (\S+)/gis);
  const tokens = [...heads].map(([, token = ""]) => token);
  assert.deepEqual(
    tokens.map((token) => token.slice(0, 4)),
    ["wsg_", "wsg_"],
  );

  const hay = new Haystack();
  hay.addProcesses(app.agentServers());
  hay.addFolder("home", app.computer.home);
  hay.add("timeline", JSON.stringify(chat.feed.events));
  assert.deepEqual(
    [...tokens, vendor.key].flatMap((secret) => hay.find(secret)),
    [],
  );
});

test("tokens that run out during a run are replaced, the account's and the gateway's", async () => {
  await using own = new App();
  const { school, vendor } = await joinSchool(own);
  school.tamper = (bytes) => {
    const at = bytes.indexOf('"expiresIn":900');
    if (at >= 0) bytes.write('"expiresIn":  1', at);
  };
  await own.bridge.call("account.logout", null);
  await own.signIn(PUPIL, school.address);
  const chat = await gatewayChat(own, vendor);
  let sent = "";
  school.overhear = (bytes) => {
    sent += bytes.toString("latin1");
  };
  const lines = await chat.turn("看看", use(read(".")), use(read(".")), say("完"));
  const count = (token: RegExp) => new Set(sent.match(token)).size;
  assert.deepEqual(
    [lines.at(-1), count(/wsg_\w+/g), count(/wsa_\w+/g) >= 3],
    ["text: 完", 3, true],
  );
});

test("after a teacher has reset the password, the pupil signs in and goes on", async () => {
  await using own = new App();
  const { admin, vendor } = await joinSchool(own);
  const chat = await gatewayChat(own, vendor);
  await chat.turn("一", say("1"));
  const userIds = [(await own.signedIn()).user.id];
  const [reset] = await admin.ask<{ password: string }[]>("POST", "/api/admin/passwords", {
    userIds,
  });
  // Syncing the first turn may have found out already.
  await Promise.allSettled([chat.send("二")]);
  await own.bridge.subscribe("account.session", null).until(({ state }) => state !== "signedIn");
  await own.bridge.call("account.login", { username: PUPIL.name, password: reset?.password ?? "" });
  await chat.reopen();
  assert.deepEqual(await chat.turn("三", { ...say("3"), when: "三" }), ["text: 3"]);
});

test("a school behind the system's proxy is reached through it", async () => {
  await using own = new App();
  const proxy = await own.startProxy();
  await own.serve({ HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url });
  await own.signIn(PUPIL, proxy.route("school.test", school.address));
  assert.deepEqual(await (await gatewayChat(own, vendor)).turn("在吗", say("在")), ["text: 在"]);
  assert.match(String(proxy.traffic()), /gateway\/v1\/chat\/completions/);
});

test("a server that dies in mid-answer is waited for", async () => {
  const chat = await gatewayChat(app, vendor);
  const id = await chat.beginStalled("慢慢想");
  vendor.script([say("想好了")]);
  await school.restart();
  assert.equal((await chat.linesAfter(id)).at(-1), "text: 想好了");
});

test("a logout cancels the vendor's call", async () => {
  await using own = new App();
  const { vendor } = await joinSchool(own);
  await (await gatewayChat(own, vendor)).beginStalled("慢慢想");
  await own.bridge.call("account.logout", null);
  await vendor.unfinished();
  assert.equal((await vendor.requests()).length, 1);
});

test("on one's own computer there is no cap, and usage is still shown", async () => {
  await using own = new App();
  await own.open();
  const chat = await gatewayChat(own, (await addDashScope(own)).vendor);
  await chat.turn("在吗", say("在"));
  const { used, allowance, remaining } = await own.bridge.call("services.balance", null);
  assert.deepEqual([used, allowance, remaining], [0.04, null, null]);
});
