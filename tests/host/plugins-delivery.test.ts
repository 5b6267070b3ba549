// Whatever goes wrong while a release is delivered, the one before it goes on working.

import assert from "node:assert/strict";
import { generateKeyPairSync, sign } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import type { Release } from "../../ui/src/console/contract.ts";
import type { Exchange } from "../doubles/relay/exchange.ts";
import { App } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import { contentsOf } from "./support/files.ts";
import { sha256 } from "./support/learning.ts";
import {
  boardOf,
  DATA_SERVICE,
  equip,
  pluginOf,
  publishRelease,
  releaseOf,
  schoolBehindRelay,
  skillsOf,
  skillText,
} from "./support/plugins.ts";
import { type Entry, entriesOf, LINK, zeros, zipOf } from "./support/zips.ts";

const ARCHIVE = /^GET \/api\/plugins\/releases\/.*\/archive/;
const pluginId = "official:maze";

describe("a server whose key the test holds", async () => {
  const app = new App();
  after(() => app[Symbol.asyncDispose]());
  const { admin, relay, enter } = await schoolBehindRelay(app);

  // The relay signs the catalog anew, so that it can vouch for what the real server would refuse.
  const keys = generateKeyPairSync("ed25519");
  const publicKey = keys.publicKey.export({ type: "spki", format: "der" }).subarray(-32);
  const signed = (release: Release): Release => {
    const { pluginId, version, sha256, bytes } = release;
    const message = Buffer.from(
      ["makelore-plugin-v1", pluginId, version, sha256, bytes].join("\n"),
    );
    return { ...release, signature: sign(null, message, keys.privateKey).toString("hex") };
  };
  function rewrite<T>(route: RegExp, change: (value: T) => T): void {
    relay.meddle(route, async (exchange) => {
      // The page may look again just as the server is ended.
      const reply = await exchange.ask().catch(() => exchange.drop());
      if (!reply) return;
      const changed = change(JSON.parse(reply.body.toString()));
      exchange.send({ ...reply, body: Buffer.from(JSON.stringify(changed)) });
    });
  }
  /** `list` words the second release's entry, and `answer` serves its archive. */
  function serve(list = signed, answer: (it: Exchange) => unknown = (it) => it.pass()): void {
    rewrite<Release[]>(/^GET \/api\/plugins$/, (all) =>
      all.map((it) => (it.pluginId === "maze" && it.version === "1.0.1" ? list(it) : signed(it))),
    );
    relay.meddle(ARCHIVE, answer);
  }
  rewrite(/^GET \/api\/plugins\/key$/, () => ({ publicKey: publicKey.toString("hex") }));
  serve();

  await enter();
  const chat = await app.chat();
  await publishRelease(admin, releaseOf("maze", "第一版"));
  await equip(app, chat, pluginId);
  const { release } = await publishRelease(admin, releaseOf("maze", "第二版"));
  const store = join(app.computer.dataDir, "plugins");
  const filesInStore = () => Object.keys(contentsOf(store)).sort();
  const before = filesInStore();

  async function deliver(): Promise<void> {
    await app.bridge.call("plugins.refresh", null);
    await app.bridge.call("plugins.deliver", { pluginId });
  }
  async function expectFirstRelease(): Promise<void> {
    const { installed, previous, missing } = await pluginOf(app, pluginId, chat.at.projectId);
    assert.deepEqual(
      [installed?.version, previous, missing, (await skillsOf(chat)).maze?.description],
      ["1.0.0", null, null, "第一版"],
    );
    assert.deepEqual(filesInStore(), before);
  }
  function check(name: string, message: RegExp, arrange: () => void): void {
    test(`${name} is refused`, async () => {
      arrange();
      assert.match((await refusalOf(deliver())).message, message);
      await expectFirstRelease();
    });
  }

  const sending = (body: Buffer) => (exchange: Exchange) =>
    exchange.send({ status: 200, headers: {}, body }, null);
  /** The second release with more in it, correctly signed. */
  function forge(extra: Entry[], manifest: Partial<Release> = {}): void {
    const files = {
      "release.json": JSON.stringify({ ...release, ...manifest }),
      "SKILL.md": skillText("maze", "伪造的"),
    };
    const body = zipOf([...entriesOf(files), ...extra]);
    serve((it) => signed({ ...it, sha256: sha256(body), bytes: body.length }), sending(body));
  }

  check("another key's signature", /签名/, () => serve((it) => it));
  check("a version changed after signing", /签名/, () =>
    serve((it) => ({ ...signed(it), version: "9.0.0" })),
  );
  check("other bytes than the digest names", /摘要/, () =>
    serve(signed, sending(Buffer.alloc(release.bytes))),
  );
  check("more bytes than were signed", /摘要|太大/, () =>
    serve(signed, sending(Buffer.alloc(9 << 20))),
  );
  check("a signed archive over 8 MB", /太大/, () =>
    forge([{ name: "big.bin", content: Buffer.alloc(9 << 20), method: 0 }]),
  );
  check("a signed archive that unpacks to 64 MB", /太大/, () => forge(zeros(1)));
  check("a signed archive with ../", /以外/, () => forge([{ name: "../../escaped.txt" }]));
  check("a signed archive with an absolute path", /以外/, () =>
    forge([{ name: join(store, "escaped.txt") }]),
  );
  check("a signed archive whose skill is outside it", /不完整/, () =>
    forge([], { skills: [{ name: "maze", description: "伪造的", path: "../SKILL.md" }] }),
  );
  check("another plugin's archive, signed under this name", /\p{Script=Han}/u, () =>
    forge([], { pluginId: "other" }),
  );

  check("a signed archive that writes through a link", /\p{Script=Han}/u, () =>
    forge([{ name: "out", content: store, mode: LINK }, { name: "out/escaped.txt" }]),
  );

  /** Gives the delivery, once half of the archive has been sent. */
  async function stalled(): Promise<{ outcome: Promise<unknown> }> {
    const held = Promise.withResolvers();
    serve(signed, async (it) => held.resolve(it.hold(await it.ask(), release.bytes >> 1)));
    const outcome = deliver();
    await Promise.race([held.promise, outcome]);
    return { outcome };
  }

  test("a stalled archive holds up no turn, and fails when its connection breaks", async () => {
    const refused = refusalOf((await stalled()).outcome);
    await expectFirstRelease();
    relay.cut(ARCHIVE);
    assert.equal((await refused).code, "unreachable");
    await expectFirstRelease();
  });

  test("a kill during delivery leaves the first release, and the next try succeeds", async () => {
    const lost = assert.rejects((await stalled()).outcome);
    await app.reboot("SIGKILL");
    await lost;
    await enter();
    await chat.reopen();
    await expectFirstRelease();

    // With nothing added a forgery is accepted, so each above was refused for its own flaw.
    forge([]);
    await deliver();
    assert.equal((await skillsOf(chat)).maze?.description, "第二版");
  });
});

test("a school's key is pinned when it is chosen, and a new one is refused until it is trusted", async () => {
  await using app = new App();
  const { school, admin, relay, enter } = await schoolBehindRelay(app);
  const keyNow = async () =>
    (await admin.ask<{ publicKey: string }>("GET", "/api/plugins/key")).publicKey;
  const rotate = async (secret: string) => {
    await school.restart(undefined, { WORKS_PLUGIN_SIGNING_KEY: secret.repeat(32) });
    return keyNow();
  };
  const pinned = await keyNow();
  await app.bridge.call("account.chooseServer", { address: relay.address });
  const offered = await rotate("a");
  await enter();
  assert.deepEqual((await boardOf(app)).changedKey, { pinned, offered });

  const chat = await app.chat();
  await publishRelease(admin, releaseOf("maze", "第一版"));
  assert.match((await refusalOf(equip(app, chat, pluginId))).message, /公钥/);
  await refusalOf(app.bridge.call("plugins.trustKey", { key: "0".repeat(64) }));
  await app.bridge.call("plugins.trustKey", { key: offered });
  await equip(app, chat, pluginId);
  assert.equal((await boardOf(app)).changedKey, null);

  const third = await rotate("b");
  await publishRelease(admin, releaseOf("maze", "第二版"));
  await app.reboot();
  await enter();
  await chat.reopen();
  assert.deepEqual((await boardOf(app)).changedKey, { pinned: offered, offered: third });
  assert.match((await refusalOf(app.bridge.call("plugins.deliver", { pluginId }))).message, /公钥/);
  assert.equal((await skillsOf(chat)).maze?.description, "第一版");
});

test("the embedded server needs no trusting after a restart, even with no keyring", async () => {
  await using app = new App();
  await app.open();
  const chat = await app.chat();
  await equip(app, chat, DATA_SERVICE);

  await app.restart();
  await chat.reopen();
  const { changedKey, problems, plugins } = await boardOf(app);
  assert.deepEqual([changedKey, problems], [null, []]);
  const starters = readdirSync(join(import.meta.dirname, "../../resources/starter/plugins"));
  for (const id of starters) await equip(app, chat, `official:${id}`);
  assert.deepEqual(
    Object.keys(await skillsOf(chat)).sort(),
    plugins.flatMap(({ skills }) => skills.map(({ name }) => name)).sort(),
  );
});
