// A proxy carries the calls of the host, the agent server and commands, but none to this computer.
// No test sends a made-up name while the proxy is off, since that would ask the real resolver.

import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import type { ProxyDouble } from "../doubles/proxy/index.ts";
import { App, connectionTo } from "./support/app.ts";
import { type Commands, refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { bash, MODEL_ID, say, use } from "./support/replies.ts";

const LOGIN = { username: "school\\小明", password: "p@ss:w/rd %41#" };
const SYSTEM = { mode: "system", url: "", username: "", password: "", bypass: "" } as const;

const app = new App();
after(() => app[Symbol.asyncDispose]());
const [system, manual] = [await app.startProxy(), await app.startProxy(LOGIN)];
app.computer.setEnv({ HTTP_PROXY: system.url, HTTPS_PROXY: system.url });
await app.computer.startKeyring();
await app.open();

const MANUAL = { ...SYSTEM, ...LOGIN, mode: "manual", url: manual.url } as const;

const setProxy = (setting: Commands["network.setProxy"]["params"]) =>
  app.bridge.call("network.setProxy", setting);

/** What each proxy has been asked for since the last look. */
function asked(): Record<"system" | "manual", string[]> {
  const of = (proxy: ProxyDouble) => [
    ...new Set(proxy.takeRequests().map(({ host, outcome }) => `${host} ${outcome}`)),
  ];
  return { system: of(system), manual: of(manual) };
}

/** A conversation with a model that both proxies know as `models.test`. */
async function remoteChat(): Promise<[Chat, string]> {
  const model = await app.startModel();
  system.route("models.test", model.baseUrl);
  const baseUrl = manual.route("models.test", model.baseUrl);
  return [await app.chat({ model, connection: { baseUrl }, permission: "full" }), baseUrl];
}

async function outputOf(command: string): Promise<string> {
  const chat = await app.chat({ permission: "full" });
  const [line = ""] = await chat.turn("运行", use(bash(command)), say("完"));
  return line.slice(`bash ${command}: `.length);
}

beforeEach(async () => {
  await setProxy(SYSTEM);
  asked();
});

for (const setting of [SYSTEM, MANUAL]) {
  const { mode } = setting;
  const passed = { system: [], manual: [], [mode]: ["models.test passed"] };

  test(`${mode}: a model on this computer is reached directly`, async () => {
    await setProxy(setting);
    for (const host of ["127.0.0.1", "localhost"]) {
      const model = await app.startModel();
      const connection = connectionTo(model.baseUrl.replace("127.0.0.1", host));
      await app.bridge.call("models.list", connection);
      const chat = await app.chat({ model, connection });
      assert.deepEqual(await chat.turn("你好", say("在")), ["text: 在"]);
    }
    await app.bridge.call("account.check", null);
    assert.deepEqual(asked(), { system: [], manual: [] });
  });

  test(`${mode}: the host and the agent server go through it`, async () => {
    await setProxy(setting);
    const [chat, baseUrl] = await remoteChat();
    await app.bridge.call("models.list", connectionTo(baseUrl));
    assert.deepEqual(asked(), passed);
    const { status } = await app.bridge.call("network.test", { address: `${baseUrl}/models` });
    assert.deepEqual([status, asked()], [200, passed]);
    assert.deepEqual([await chat.turn("你好", say("在")), asked()], [["text: 在"], passed]);
  });
}

test("a change reaches a conversation that is already open", async () => {
  const [chat] = await remoteChat();
  await chat.turn("一", say("好"));
  asked();
  await setProxy(MANUAL);
  await chat.turn("二", say("好"));
  assert.deepEqual(asked(), { system: [], manual: ["models.test passed"] });
});

test("commands are told the proxy in force, and never its password", async () => {
  const command = 'echo "[$http_proxy$HTTP_PROXY$https_proxy$HTTPS_PROXY] $no_proxy"';
  const [systemHost, manualHost] = [new URL(system.url).host, new URL(manual.url).host];
  assert.match(await outputOf(command), new RegExp(`${systemHost}.*\\] .*localhost`));

  await setProxy({ ...MANUAL, bypass: "library.test；lab.test" });
  const output = await outputOf(command);
  assert.doesNotMatch(output, new RegExp(`${systemHost}|p@ss|p%40ss`));
  for (const part of [manualHost, "127.0.0.1", "library.test,lab.test"]) {
    assert.ok(output.includes(part), output);
  }

  await setProxy({ ...SYSTEM, mode: "none" });
  assert.match(await outputOf(command), /^\[\]/);
});

test("a proxy that refuses the password is named as the cause", async () => {
  const [, address] = await remoteChat();
  await setProxy({ ...MANUAL, password: "wrong" });
  assert.match((await refusalOf(app.bridge.call("network.test", { address }))).message, /代理/);
  assert.deepEqual(asked().manual, ["models.test unauthorized"]);
});

test("a model that the proxy cannot reach is reported as busy", async () => {
  const connection = connectionTo(system.url.replace("127.0.0.1", "unknown.test"));
  const error = await refusalOf(app.bridge.call("models.test", { connection, modelId: MODEL_ID }));
  assert.deepEqual([error.code, asked().system], ["modelBusy", ["unknown.test unknown"]]);
});

test("an address that is no HTTP proxy's is refused, and changes nothing", async () => {
  for (const url of ["", "http://", manual.url.replace("http", "socks5")]) {
    assert.equal((await refusalOf(setProxy({ ...MANUAL, url }))).code, "invalidInput", url);
  }
  assert.equal((await app.bridge.call("network.proxy", null)).mode, "system");
});

test("the setting and its sealed password survive an edit and a restart", async () => {
  const [, address] = await remoteChat();
  await setProxy(MANUAL);
  await setProxy({ ...MANUAL, url: ` ${new URL(manual.url).host} `, password: null });
  await app.restart();
  const { password, ...shown } = MANUAL;
  assert.deepEqual(await app.bridge.call("network.proxy", null), { ...shown, hasPassword: true });
  await app.bridge.call("network.test", { address });
  assert.deepEqual(
    [asked().manual, app.computer.filesHolding(password)],
    [["models.test passed"], []],
  );
});
