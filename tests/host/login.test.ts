// What a login leaves on this computer, and what is there after a restart.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { ADMIN, App, CREDENTIALS, PUPIL } from "./support/app.ts";
import { codeOf, type ServerStatus } from "./support/bridge.ts";
import { API_KEY, say } from "./support/replies.ts";

const { username, password } = CREDENTIALS;
const NEW_PASSWORD = "new-horse-新电池";
const SIGNED_OUT = { state: "signedOut", notice: null };

async function installed(app: App): Promise<void> {
  await app.computer.startKeyring();
  await app.serve();
}

async function remembered({ bridge }: App): Promise<string | null> {
  return (await bridge.call("account.server", null)).rememberedUsername;
}

function login({ bridge }: App, given: string | null, remember: boolean): Promise<null> {
  return bridge.call("account.login", { username, password: given, remember });
}

test("a remembered password goes only with a successful unticked login", async () => {
  await using app = new App({ packaged: true });
  await installed(app);
  await app.bridge.call("account.createFirst", { ...CREDENTIALS, remember: true });
  await app.bridge.call("account.logout", null);
  await app.reboot();
  assert.deepEqual([await app.session(), await remembered(app)], [SIGNED_OUT, username]);

  assert.equal(await codeOf(login(app, "not-the-password", false)), "wrongCredentials");
  const asAnother = app.bridge.call("account.login", { username: PUPIL.name, password: null });
  assert.equal(await codeOf(asAnother), "wrongCredentials");
  await login(app, null, true);
  await app.bridge.call("account.logout", null);
  assert.deepEqual([await remembered(app), app.computer.filesHolding(password)], [username, []]);

  await login(app, null, false);
  await app.bridge.call("account.logout", null);
  assert.equal(await remembered(app), null);
  assert.equal(await codeOf(login(app, null, true)), "wrongCredentials");
});

test("a changed password is the one remembered, and the login stays", async () => {
  await using app = new App({ packaged: true });
  await installed(app);
  await app.bridge.call("account.createFirst", { ...CREDENTIALS, remember: true });
  const change = (current: string) =>
    app.bridge.call("account.changePassword", { current, password: NEW_PASSWORD });
  assert.equal(await codeOf(change("not-the-password")), "wrongCredentials");
  await change(password);
  await app.reboot();
  await app.bridge.call("account.check", null);

  await app.bridge.call("account.logout", null);
  assert.equal(await codeOf(login(app, password, true)), "wrongCredentials");
  await login(app, null, true);
});

function checkForgets(remembering: ServerStatus["remembering"], prepare: (app: App) => unknown) {
  test(`nothing outlives the program when it is ${remembering}`, async () => {
    await using app = new App({ packaged: remembering !== "unpackaged" });
    await prepare(app);
    assert.equal((await app.bridge.call("account.server", null)).remembering, remembering);
    await app.bridge.call("account.createFirst", { ...CREDENTIALS, remember: true });
    await app.reboot();
    assert.deepEqual([await app.session(), await remembered(app)], [SIGNED_OUT, null]);
  });
}

checkForgets("unpackaged", installed);
// A key file is for model keys only: whoever reads it should not get the account too.
checkForgets("noKeyring", async (app) => {
  await app.serve();
  await app.bridge.call("app.useKeyFile", null);
});

test("a saved login opens with the school out of reach, and Code works", async () => {
  await using app = new App({ packaged: true });
  await app.computer.startKeyring();
  const school = await app.openAtSchool();
  const model = await app.startModel({ keys: [API_KEY] });
  const chat = await app.chat({ model, connection: { apiKey: API_KEY } });
  await app.bridge.call("profile.save", { name: "王小红", age: 12, gender: null });
  const online = await app.signedIn();

  await school.stop();
  await app.reboot("SIGKILL");
  assert.equal(await codeOf(app.bridge.call("account.check", null)), "unreachable");
  const { user, offline } = await app.signedIn();
  const { name } = await app.bridge.read("profile.watch", null);
  assert.deepEqual([user, offline?.code, name], [online.user, "unreachable", "王小红"]);
  await chat.reopen();
  assert.deepEqual(await chat.turn("你好", say("在")), ["text: 在"]);

  await school.restart();
  // The outbox's last attempt may still be failing.
  await expect(async () => {
    await app.bridge.call("account.check", null);
    assert.deepEqual(await app.signedIn(), online);
  }).toPass({ timeout: 60_000 });
});

test("a logout holds although the school never heard of it", async () => {
  await using app = new App({ packaged: true });
  await app.computer.startKeyring();
  const school = await app.openAtSchool();
  await school.stop();
  await app.bridge.call("account.logout", null);
  await school.restart();
  await app.reboot();
  assert.deepEqual(await app.session(), SIGNED_OUT);
});

test("a password set by the school ends the session, with a reason", async () => {
  await using app = new App();
  const school = await app.openAtSchool();
  await school.user(["password", PUPIL.name], NEW_PASSWORD);
  assert.equal(await codeOf(app.bridge.call("account.check", null)), "signedOut");
  const session = await app.session();
  assert.ok(session.state === "signedOut" && session.notice?.includes("登录"));
});

test("a recovery code works once, however it was copied, and keeps the projects", async () => {
  await using app = new App();
  await app.serve();
  const { bridge } = app;
  const recover = (code: string) =>
    bridge.call("account.recover", { code, password: NEW_PASSWORD });
  const first = (await bridge.call("account.createFirst", CREDENTIALS)).recoveryCode;
  const project = await app.createProject();
  await bridge.call("account.logout", null);

  const { recoveryCode: second, ...who } = await recover(` ${first.toLowerCase()}\n`);
  assert.deepEqual([who, await app.session()], [{ username }, SIGNED_OUT]);
  assert.equal(await codeOf(recover(first)), "wrongCredentials");
  assert.equal(await codeOf(app.signIn(ADMIN)), "wrongCredentials");
  await app.signIn({ ...ADMIN, password: NEW_PASSWORD });
  assert.deepEqual(await bridge.read("projects.list", null), [project]);

  const third = await bridge.call("account.newRecoveryCode", { password: NEW_PASSWORD });
  await bridge.call("account.logout", null);
  assert.equal(await codeOf(recover(second)), "wrongCredentials");
  assert.deepEqual(app.computer.filesHolding(third.recoveryCode), []);
  await recover(third.recoveryCode);
});
