// Vendors' keys and models, as the owner of this computer's server manages them.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { type Failure, VENDOR_KEY, type Wording } from "../doubles/vendor/index.ts";
import { Haystack } from "../e2e/support/leaks.ts";
import { App, PUPIL, sharedApp } from "./support/app.ts";
import { type Ability, codeOf, type PickedModel, refusalOf } from "./support/bridge.ts";
import { say } from "./support/replies.ts";
import {
  addDashScope,
  dashScopeAt,
  gatewayChat,
  joinSchool,
  SCHOOL_MODEL,
  untilOffered,
} from "./support/services.ts";

const MESSAGES: Record<Failure, string> = {
  refusal: "内容没有通过服务商的审核。请换一种说法，或新建一个对话。",
  balance: "服务商那里的余额不足。请管理员充值后再试。",
  rateLimit: "同时使用的人太多，服务商暂时不接受请求。请过一会儿再试。",
  badKey: "服务商不接受这个 API 密钥。请管理员在“模型与服务”里重新填写。",
};

const shared = await sharedApp();
const { vendor, id, services } = await addDashScope(shared);

function connect({ bridge }: App, ability: Ability = "chat", model = SCHOOL_MODEL) {
  return bridge.call("services.test", { ability, model });
}

function pick({ bridge }: App, ability: Ability, vendorId: string, model: string) {
  const unset = { price: null, inputPrice: null, images: null, contextWindow: null, voice: null };
  const picked: PickedModel = { vendorId, model, webSearch: null, ...unset };
  return bridge.call("services.setSlot", { ability, models: [picked] });
}

async function keysOf({ bridge }: App): Promise<string[]> {
  return (await bridge.call("services.overview", null)).vendors.map(({ key }) => key);
}

test("one DashScope key fills every slot, and each passes its test for no points", async () => {
  const slots = services.slots.map(
    ({ status, models }) => [status.ability, models.map(({ picked }) => picked.model)] as const,
  );
  assert.deepEqual(Object.fromEntries(slots), {
    chat: [SCHOOL_MODEL, "qwen3.8-max"],
    image: ["wan2.7-image"],
    video: ["wan2.7-t2v", "wan2.7-i2v"],
    transcription: ["qwen3-asr-flash"],
    speech: ["qwen3-tts-flash"],
  });
  for (const [ability, models] of slots) {
    for (const model of models) await connect(shared, ability, model);
  }
  assert.deepEqual([vendor.heard.length, vendor.spoken.length], [1, 1]);
  const { used, remaining } = await shared.bridge.call("services.balance", null);
  assert.deepEqual([used, remaining], [0, null]);
});

function checkFailures(wording: Wording | undefined, ability: Ability, model: string): void {
  test(`each failure of ${ability} in ${wording ?? "DashScope"}'s words has its own message`, async (t) => {
    t.after(() => vendor.recover());
    for (const failure of ["refusal", "balance", "rateLimit", "badKey"] as const) {
      vendor.fail(failure, wording);
      const error = await refusalOf(connect(shared, ability, model));
      assert.equal(error.message, MESSAGES[failure]);
      assert.ok(!JSON.stringify(error).includes(VENDOR_KEY));
    }
    await untilOffered(shared, ability, "failing", MESSAGES.badKey);
    vendor.recover();
    await connect(shared, ability, model);
    await untilOffered(shared, ability, "ready");
  });
}

checkFailures(undefined, "chat", SCHOOL_MODEL);
checkFailures(undefined, "transcription", "qwen3-asr-flash");
checkFailures(undefined, "speech", "qwen3-tts-flash");
checkFailures("ark", "chat", SCHOOL_MODEL);

test("the same code is no money at OpenAI, and too many tokens a minute at DashScope", async (t) => {
  t.after(() => vendor.recover());
  const other = randomUUID();
  const draft = dashScopeAt(vendor, { provider: "openai", baseUrl: vendor.baseUrl });
  await shared.bridge.call("services.saveVendor", { id: other, draft });
  vendor.fail("balance", "openai");
  const errors = [
    await refusalOf(shared.bridge.call("services.vendorModels", { id: other })),
    await refusalOf(shared.bridge.call("services.vendorModels", { id })),
  ];
  assert.deepEqual(
    errors.map(({ message }) => message),
    [MESSAGES.balance, MESSAGES.rateLimit],
  );
});

test("with only a chat model, chat works and the rest says which key adds it", async () => {
  await using app = new App();
  await app.open();
  await untilOffered(app, "chat", "missing", "还没有对话模型");
  const [own, id] = [await app.startVendor(), randomUUID()];
  const draft = dashScopeAt(own, { provider: "custom", baseUrl: own.origin });
  await app.bridge.call("services.saveVendor", { id, draft });
  assert.ok((await app.bridge.call("services.vendorModels", { id })).includes(SCHOOL_MODEL));
  await pick(app, "chat", id, SCHOOL_MODEL);
  assert.deepEqual(await (await gatewayChat(app, own)).turn("在吗", say("在")), ["text: 在"]);
  await untilOffered(app, "transcription", "missing", "阿里云百炼");

  await app.bridge.call("services.removeVendor", { id });
  await app.bridge.subscribe("models.accounts", null).until((accounts) => accounts.length === 0);
});

test("a saved key is not sent to another server, and a pasted one loses its spaces", async () => {
  const other = await shared.startVendor();
  const save = (apiKey: string | null) =>
    shared.bridge.call("services.saveVendor", { id, draft: dashScopeAt(other, { apiKey }) });
  assert.equal(await codeOf(save(null)), "invalidInput");
  assert.deepEqual(await other.requests(), []);
  await save(` ${other.key}\r\n`);
  await connect(shared);
});

test("a key is in no reply, log or file, and survives a restart and a move", async () => {
  await using app = new App();
  await app.computer.startKeyring();
  await app.open({ MAKELORE_LOG: "trace" });
  const added = await addDashScope(app);
  const chat = await gatewayChat(app, added.vendor);
  added.vendor.fail("badKey");
  const hay = new Haystack();
  const shown = [added.services, await refusalOf(connect(app)), await chat.turn("在吗")];
  hay.add("replies", JSON.stringify([shown, chat.feed.events]));
  hay.addProcesses(app.agentServers());
  added.vendor.recover();
  await app.restart();
  await connect(app);

  const backup = {
    path: join(app.folder("U 盘"), "备份.zip"),
    passphrase: "床前明月光 疑是地上霜",
  };
  await app.bridge.subscribe("backup.create", { ...backup, projects: false }).last();
  hay.addFolder("home", app.computer.home);
  for (const [passphrase, key] of [
    [backup.passphrase, "saved"],
    [null, "lost"],
  ] as const) {
    await using next = new App({ user: "李 四" });
    await next.computer.startKeyring();
    await next.serve();
    await next.bridge.subscribe("backup.restore", { ...backup, passphrase }).last();
    await next.restart();
    assert.deepEqual(await keysOf(next), [key]);
    if (passphrase) await connect(next);
    hay.addFolder("new home", next.computer.home);
  }
  assert.deepEqual(hay.find(VENDOR_KEY), []);
});

test("with no keyring a key is asked for again after a restart, unless there is a key file", async () => {
  await using app = new App();
  await app.open();
  const added = await addDashScope(app);
  await app.restart();
  assert.deepEqual(await keysOf(app), ["lost"]);
  await untilOffered(app, "chat", "failing", "重新填写");

  await app.bridge.call("services.saveVendor", { id: added.id, draft: dashScopeAt(added.vendor) });
  await app.bridge.call("app.useKeyFile", null);
  await app.restart();
  await connect(app);
});

test("a pupil manages nothing, and a teacher's console opens signed in, once", async () => {
  await using app = new App();
  const { school, admin } = await joinSchool(app);
  assert.deepEqual(
    [
      await codeOf(app.bridge.call("services.overview", null)),
      await codeOf(app.bridge.call("services.openConsole", null)),
    ],
    ["forbidden", "forbidden"],
  );
  await admin.changePerson(PUPIL.name, { role: "teacher" });
  await app.signIn(PUPIL, school.address);
  await app.bridge.call("services.openConsole", null);
  await expect.poll(() => app.computer.opened(), { timeout: 60_000 }).toHaveLength(1);
  const [page, ticket] = app.computer.opened().join().split("#ticket=");
  const redeem = async () => (await admin.fetch("POST", "/api/auth/ticket/login", { ticket })).ok;
  assert.deepEqual(
    [page, await redeem(), await redeem()],
    [`${school.address}/console/`, true, false],
  );
});
