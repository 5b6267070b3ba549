// Where a model account's key is kept, and where it never is.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { App, CREDENTIALS } from "./support/app.ts";
import { type KeyState, refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { API_KEY, bash, say, use } from "./support/replies.ts";

async function chatWithKey(app: App): Promise<Chat> {
  const model = await app.startModel({ keys: [API_KEY] });
  return app.chat({ model, connection: { apiKey: API_KEY }, permission: "full" });
}

async function check(app: App, storage: string, key: KeyState): Promise<void> {
  const accounts = await app.bridge.read("models.accounts", null);
  assert.deepEqual(
    {
      storage: await app.bridge.call("app.vault", null),
      keys: accounts.map((account) => account.key),
      isShown: JSON.stringify(accounts).includes(API_KEY),
      files: app.computer.filesHolding(API_KEY),
    },
    { storage, keys: [key], isShown: false, files: [] },
  );
}

test("with gnome-keyring a key survives a restart", async () => {
  await using app = new App();
  await app.computer.startKeyring();
  await app.open();
  const chat = await chatWithKey(app);
  assert.equal(await app.bridge.call("app.useKeyFile", null), "keyring");

  await app.restart();
  await chat.reopen();
  assert.deepEqual(await chat.turn("你好", say("在")), ["text: 在"]);
  await check(app, "keyring", "saved");
  assert.ok(!readdirSync(app.computer.dataDir).includes("vault.key"));
});

test("with no keyring a key works until a restart, and then is asked for again", async () => {
  await using app = new App();
  await app.open();
  const chat = await chatWithKey(app);
  assert.deepEqual(await chat.turn("你好", say("在")), ["text: 在"]);
  await check(app, "memory", "saved");

  await app.restart();
  await check(app, "memory", "lost");
  assert.deepEqual(await refusalOf(chat.send("还在吗")), {
    code: "modelKey",
    message: "读不出“测试账号”的 API 密钥。请在模型账号里重新填写一次。",
    detail: null,
  });
});

test("a key file keeps what was saved before it was chosen, for its owner alone", async () => {
  await using app = new App();
  await app.open();
  await chatWithKey(app);
  assert.equal(await app.bridge.call("app.useKeyFile", null), "keyFile");

  await app.restart();
  await check(app, "keyFile", "saved");
  const modeOf = (name: string) => statSync(join(app.computer.dataDir, name)).mode & 0o777;
  assert.deepEqual([modeOf("vault.key"), modeOf(".")], [0o600, 0o700]);
});

test("the fullest log holds no key, password or token, nor does any other file", async () => {
  await using app = new App();
  await app.open({ MAKELORE_LOG: "trace" });
  const [wrongKey, wrongPassword] = ["4b1e.NotTheRightKey", "not-the-password"];
  await refusalOf(app.bridge.call("account.login", { ...CREDENTIALS, password: wrongPassword }));
  const chat = await chatWithKey(app);
  await chat.turn("看看", use(bash("env")), say("完"));
  const refused = await app.chat({ model: chat.model, connection: { apiKey: wrongKey } });
  assert.deepEqual(await refused.turn("你好"), [
    "error modelKey: API 密钥不对或已经失效。请重新复制密钥并填入，然后再试。",
  ]);
  await app.host.stop();

  const logs = join(app.computer.dataDir, "logs");
  const logged = readdirSync(logs).map((name) => readFileSync(join(logs, name), "utf8"));
  assert.match(logged.join(), /WrongCredentials/);
  // Works Square's access and refresh tokens.
  assert.doesNotMatch(logged.join(), /ws[ar]_\w/);
  const secrets = [API_KEY, wrongKey, CREDENTIALS.password, wrongPassword, app.bridge.token];
  assert.deepEqual(
    secrets.flatMap((secret) => app.computer.filesHolding(secret)),
    [],
  );
});
