// A lab's preset, beside the programs of an installed app.

import assert from "node:assert/strict";
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { outcomeOf } from "../e2e/support/processes.ts";
import { School } from "../e2e/support/school.ts";
import { App, PUPIL } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import { type Files, putFiles } from "./support/files.ts";
import { boardOf, DATA_SERVICE, equip } from "./support/plugins.ts";
import { gbk } from "./support/zips.ts";

const NAME = "makelore-preset.toml";
const LOGIN = { username: PUPIL.name, password: PUPIL.password };

const school = await School.start();
after(() => school.close());
await school.addUser(PUPIL);
const pupil = await school.signIn(PUPIL);
const { publicKey } = await pupil.ask<{ publicKey: string }>("GET", "/api/plugins/key");

function presetOf(key: string, projects = ""): string {
  return `# 机房预设\nversion = 1\nserver = '${school.address}'\nserver_key = '${key}'\nprojects = '${projects}'\n`;
}

/** In place of any earlier ones, each newer than the one before it. */
function putPresets({ computer }: App, files: Files): void {
  const folder = dirname(computer.program("makelore-cli"));
  for (const name of readdirSync(folder)) if (name.includes("preset")) rmSync(join(folder, name));
  putFiles(folder, files);
  for (const [age, name] of Object.keys(files).entries()) utimesSync(join(folder, name), age, age);
}

async function chosen({ bridge }: App): Promise<string | null> {
  return (await bridge.call("account.server", null)).address;
}

test("the server is chosen once, and again when the preset changes", async () => {
  await using app = new App({ packaged: true });
  const otherKey = "ab".repeat(32);
  putPresets(app, { [NAME]: presetOf(otherKey) });
  await app.serve();
  assert.equal(await chosen(app), school.address);

  // To this computer, the school is an impostor: it was not the first to be asked for its key.
  await app.bridge.call("account.login", LOGIN);
  await app.bridge.call("app.setPresence", { module: "code", visible: true });
  assert.deepEqual((await boardOf(app)).changedKey, { pinned: otherKey, offered: publicKey });
  assert.match((await refusalOf(equip(app, await app.chat(), DATA_SERVICE))).message, /公钥/);

  await app.bridge.call("account.logout", null);
  await app.bridge.call("account.chooseServer", { address: null });
  await app.reboot();
  assert.equal(await chosen(app), null);

  putPresets(app, { [NAME]: presetOf(publicKey.toUpperCase(), "%HOME%/机房 作品") });
  await app.reboot();
  await app.bridge.call("account.login", LOGIN);
  await app.bridge.call("app.setPresence", { module: "code", visible: true });
  const chat = await app.chat();
  await equip(app, chat, DATA_SERVICE);
  // Each account has a folder of its own inside it.
  assert.equal(dirname(dirname(chat.folder)), join(app.computer.home, "机房 作品"));
});

test("it is read as Notepad and browsers save it", async () => {
  const text = presetOf(publicKey, "~/我们的 作品");
  const crlf = text.replaceAll("\n", "\r\n");
  const utf16 = () => Buffer.from(`\ufeff${crlf}`, "utf16le");
  const cases: Files[] = [
    { [NAME]: `\ufeff${crlf}` },
    { [NAME]: utf16() },
    { [NAME]: utf16().swap16() },
    { [`${NAME}.txt`]: gbk(crlf) },
    { [NAME]: presetOf(publicKey, "~/去年的"), "makelore-preset (1).toml": text },
  ];
  for (const [number, files] of cases.entries()) {
    await using app = new App({ packaged: true });
    putPresets(app, files);
    await app.serve();
    await app.bridge.call("account.login", LOGIN);
    assert.equal(
      dirname(await app.bridge.call("projects.defaultFolder", null)),
      join(app.computer.home, "我们的 作品"),
      `case ${number}`,
    );
  }
});

test("a bad one stops the start, and names the file and the fault", async () => {
  await using app = new App({ packaged: true });
  const cases: [string | Buffer, RegExp][] = [
    ['version = 1\nprojects = "D:\\作品"', /第 2 行.*单引号/],
    ["version = 1\n\nserver = “http://127.0.0.1:1”", /第 3 行/],
    ["version = 1\nsever = 'http://127.0.0.1:1'", /第 2 行/],
    ["server = 'ftp://127.0.0.1'", /server 不是/],
    [presetOf(publicKey.slice(1)), /server_key/],
    [`server_key = '${publicKey}'`, /没有写 server/],
    ["projects = '作品'", /完整路径/],
    ["projects = '%NOT_SET%/作品'", /projects/],
    ["version = 2\nlater = true", /版本/],
    [Buffer.from("PK\x03\x04\0\0\0\0\x08\0\xff\xfe", "latin1"), /不是文本/],
  ];
  for (const [content, fault] of cases) {
    putPresets(app, { [NAME]: content });
    const { code, stderr } = await outcomeOf(app.start(["serve"]));
    assert.match(stderr, fault);
    assert.deepEqual([code, stderr.includes(NAME)], [1, true], stderr);
  }
});
