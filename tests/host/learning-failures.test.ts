// Whatever the network, the server or the disk does, the whole archive is saved or nothing changes.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import type { HostError } from "./support/bridge.ts";
import { AppWithBadDisks, NO_MOUNTS } from "./support/disks.ts";
import { archiveOf, Catalog, NAME, OLD, PART, type Published } from "./support/learning.ts";

const catalog = await Catalog.start();
const { app, relay } = catalog;

/** Each fits its own message and none of the others. */
const SAYS = {
  hash: /校验值/,
  notZip: /不是 ZIP/,
  broken: /打不开/,
  cut: /网络断了/,
  full: /磁盘已满/,
  readOnly: /只读/,
  redirects: /超过了 5 次/,
  elsewhere: /别的网站/,
  replaced: /更新过/,
};

function expectOwn(kind: keyof typeof SAYS, { message }: HostError): void {
  const fitting = Object.entries(SAYS).flatMap(([name, words]) =>
    words.test(message) ? name : [],
  );
  assert.deepEqual(fitting, [kind], message);
}

const THROTTLED = { code: "throttled", message: "请求太频繁了。请稍后再试。" };

type Prepare = (lesson: Published) => void;

function checkSaved(name: string, prepare: Prepare, ranges?: (number | undefined)[]): void {
  test(`is saved ${name}`, async () => {
    const lesson = await catalog.publish();
    prepare(lesson);
    await lesson.save().expectSaved();
    if (ranges)
      assert.deepEqual(
        relay.sent(lesson.bytes, "range"),
        ranges.map((from) => from && `bytes=${from}-`),
      );
    expectBearerOnlyAtEntrance(lesson);
  });
}

function checkFails(
  name: string,
  code: HostError["code"],
  kind: keyof typeof SAYS,
  prepare: Prepare,
): void {
  test(`fails ${name}`, async () => {
    const lesson = await catalog.publish();
    prepare(lesson);
    expectOwn(kind, await lesson.save().expectFailed(code, SAYS[kind]));
  });
}

function expectBearerOnlyAtEntrance({ entrance, bytes }: Published): void {
  assert.match(`${relay.sent(entrance, "authorization")[0]}`, /^Bearer /);
  assert.deepEqual(new Set(relay.sent(bytes, "authorization")), new Set([undefined]));
}

/** The server's own redirect is the first of `count`. */
function redirect(lesson: Published, count: number): void {
  lesson.serve(async (exchange) => {
    const [url = "", hop = "1"] = exchange.url.split("&hop=");
    if (Number(hop) === count) return exchange.send(await exchange.ask({ url }));
    const origin = Number(hop) % 2 ? relay.address : "";
    const status = [301, 302, 303, 308][Number(hop) % 4] ?? assert.fail();
    exchange.answer(status, { location: `${origin}${url}&hop=${Number(hop) + 1}` });
  });
}

const announcing =
  (length: (real: number) => number | null): Prepare =>
  (lesson) =>
    lesson.serve(async (exchange) => {
      const reply = await exchange.ask();
      exchange.send(reply, length(reply.body.length));
    });

// The first four each wait half a minute for the host, and the rest run meanwhile.
describe("a download", { concurrency: 6 }, () => {
  checkFails("when a cut stream never comes back", "unreachable", "cut", (lesson) =>
    lesson.cut((exchange) => exchange.drop()),
  );
  checkFails(
    "when a server that ignores Range is always cut at the same byte",
    "unreachable",
    "cut",
    (lesson) =>
      lesson.cut(async (exchange) => exchange.cut(await exchange.ask({ range: null }), PART)),
  );
  checkSaved("by Range when the body falls silent", (lesson) => lesson.hold(), [undefined, PART]);
  checkSaved(
    "when one request is never answered",
    (lesson) => lesson.cut((exchange, turn) => turn > 0 && exchange.pass()),
    [undefined, PART, PART],
  );

  checkSaved(
    "with no Content-Length",
    announcing(() => null),
    [undefined],
  );
  checkSaved(
    "with a Content-Length of a petabyte",
    announcing(() => 2 ** 50),
  );
  checkSaved(
    "with a Content-Length that is too small",
    announcing((real) => Math.min(real, 900_000)),
  );
  for (const bytes of [0, 1, 2 ** 50])
    checkSaved(`with a declared size of ${bytes}`, (lesson) => lesson.declare({ bytes }));
  checkSaved("with no Content-Length, and longer than declared", (lesson) => {
    lesson.declare({ bytes: 1000 });
    announcing(() => null)(lesson);
  });
  checkSaved(
    "when its signature comes a byte at a time",
    (lesson) =>
      lesson.serve(async (exchange, turn) =>
        turn < 2 ? exchange.cut(await exchange.ask(), 1) : exchange.pass(),
      ),
    [undefined, 1, 2],
  );

  checkFails("when one bit has changed", "damaged", "hash", (lesson) =>
    lesson.serve(async (exchange) => {
      const reply = await exchange.ask({ range: null });
      reply.body.writeUInt8(reply.body.readUInt8(PART) ^ 1, PART);
      exchange.send(reply);
    }),
  );
  checkFails("when another sound ZIP comes", "damaged", "hash", (lesson) => {
    const body = archiveOf();
    lesson.serve(async (exchange) =>
      exchange.send({ ...(await exchange.ask({ range: null })), body }),
    );
  });
  checkFails("for a web page with a matching hash", "damaged", "notZip", (lesson) =>
    lesson.forge(Buffer.from("<!doctype html><title>请先登录校园网</title>")),
  );
  checkFails("for a program with a ZIP at its end", "damaged", "notZip", (lesson) =>
    lesson.forge(Buffer.concat([Buffer.from("MZ"), lesson.archive])),
  );
  checkFails("for an empty file", "damaged", "notZip", (lesson) => lesson.forge(Buffer.alloc(0)));
  checkFails(
    "at the first bytes of a non-ZIP, without waiting for the rest",
    "damaged",
    "notZip",
    (lesson) =>
      lesson.serve(async (exchange) => {
        const reply = await exchange.ask();
        exchange.hold({ ...reply, body: randomBytes(reply.body.length) }, PART);
      }),
  );
  checkFails("for a ZIP signature with no central directory", "damaged", "broken", (lesson) =>
    lesson.forge(lesson.archive.subarray(0, PART)),
  );

  checkSaved(
    "after each of three cuts, by Range",
    (lesson) =>
      lesson.cut(async (exchange, turn) =>
        turn < 2 ? exchange.cut(await exchange.ask(), PART) : exchange.pass(),
      ),
    [undefined, PART, 2 * PART, 3 * PART],
  );
  checkSaved(
    "when a cut looks like the end, for want of a length",
    (lesson) =>
      lesson.serve(async (exchange, turn) => {
        const reply = await exchange.ask();
        exchange.send(
          { ...reply, body: turn > 0 ? reply.body : reply.body.subarray(0, PART) },
          null,
        );
      }),
    [undefined, PART],
  );
  checkSaved(
    "when a cut before the first byte looks like an empty file",
    (lesson) =>
      lesson.serve(async (exchange, turn) => {
        const reply = await exchange.ask();
        exchange.send({ ...reply, body: turn > 0 ? reply.body : Buffer.alloc(0) }, null);
      }),
    [undefined, undefined],
  );
  checkSaved(
    "from the start when the server ignores Range",
    (lesson) => lesson.cut(async (exchange) => exchange.send(await exchange.ask({ range: null }))),
    [undefined, PART],
  );
  checkSaved("when one reply has another range than was asked for", (lesson) =>
    lesson.cut(async (exchange, turn) =>
      exchange.send(await exchange.ask(turn > 0 ? {} : { range: "bytes=1000-" })),
    ),
  );
  checkSaved(
    "after a gateway has failed for a while",
    (lesson) =>
      lesson.cut((exchange, turn) =>
        turn < 2 ? exchange.answer(502 + turn, {}, "<h1>Bad Gateway</h1>") : exchange.pass(),
      ),
    [undefined, PART, PART, PART],
  );
  checkSaved(
    "after the server has asked it to slow down",
    (lesson) =>
      lesson.cut((exchange, turn) =>
        turn > 0 ? exchange.pass() : exchange.answer(429, {}, JSON.stringify(THROTTLED)),
      ),
    [undefined, PART, PART],
  );
  checkSaved("with a new ticket for each try, as one lasts only minutes", (lesson) =>
    lesson.cut(async (exchange) => {
      const isNew = relay.seen(lesson.entrance).length > 1;
      exchange.send(
        await exchange.ask(isNew ? {} : { url: exchange.url.replace("ticket=", "ticket=x") }),
      );
    }),
  );

  test("stops if its archive is replaced during a cut, and the next try gets the new one", async () => {
    const [lesson, newer] = [await catalog.publish(), archiveOf()];
    lesson.hold();
    const saving = lesson.save();
    await saving.underWay();
    await lesson.upload(newer);
    relay.cut(lesson.bytes);
    expectOwn("replaced", await saving.expectFailed("conflict", SAYS.replaced));
    await lesson.save(app, saving.folder).expectSaved(newer);
  });

  test("ends with the archive that it began with, if that is replaced and nothing is cut", async () => {
    const lesson = await catalog.publish();
    const [release, saving] = [lesson.hold(), lesson.save()];
    await saving.underWay();
    await lesson.upload(archiveOf());
    await release();
    await saving.expectSaved();
  });

  test("stops if its project is withdrawn during a cut", async () => {
    const lesson = await catalog.publish();
    lesson.hold();
    const saving = lesson.save();
    await saving.underWay();
    await lesson.release(false);
    relay.cut(lesson.bytes);
    await saving.expectFailed("notFound", /项目/);
  });

  checkSaved("after five redirects", (lesson) => redirect(lesson, 5), Array(5).fill(undefined));

  test("fails at a sixth redirect, and does not follow it", async () => {
    const lesson = await catalog.publish();
    redirect(lesson, 6);
    expectOwn("redirects", await lesson.save().expectFailed("forbidden", SAYS.redirects));
    assert.equal(relay.seen(lesson.bytes).length, 5);
    expectBearerOnlyAtEntrance(lesson);
  });

  test("has no Bearer even when it is sent back to the first address", async () => {
    const lesson = await catalog.publish();
    relay.meddle(lesson.entrance, (exchange, turn) =>
      turn > 0 ? exchange.pass() : exchange.answer(307, { location: exchange.url }),
    );
    // The server refuses the second request, so the host renews its token and begins again.
    await lesson.save().expectSaved();
    const bearers = relay.sent(lesson.entrance, "authorization").map(Boolean);
    assert.deepEqual(bearers, [true, false, true]);
  });

  const ELSEWHERE: Record<string, (other: string) => string> = {
    "another port": (other) => other,
    "another port, with no scheme": (other) => other.replace("http:", ""),
    "another port, behind backslashes": (other) => other.replace("http://", "\\\\"),
    "another port, behind its own as a user name": (other) =>
      other.replace("http://", `${relay.address}@`),
    "its own port by another scheme": () => relay.address.replace("http:", "https:"),
  };
  for (const [name, spell] of Object.entries(ELSEWHERE))
    test(`is not redirected to ${name}`, async () => {
      const other = await app.startSite();
      for (const hop of ["entrance", "bytes"] as const) {
        const lesson = await catalog.publish(archiveOf(100));
        relay.meddle(lesson[hop], (exchange) =>
          exchange.answer(307, { location: `${spell(other.origin)}/ball.zip` }),
        );
        expectOwn("elsewhere", await lesson.save().expectFailed("forbidden", SAYS.elsewhere));
      }
      assert.deepEqual(other.visits, []);
    });

  test("fails on a full disk and in a read-only folder", { skip: NO_MOUNTS }, async () => {
    await using cramped = new AppWithBadDisks(NAME, OLD);
    const [lesson] = await Promise.all([catalog.publish(), cramped.serve()]);
    await catalog.enter(cramped);
    const save = (what: Published, folder: string) =>
      Object.assign(what.save(cramped, folder), { folder: cramped.inside(folder) });
    const { small, locked, foreign } = cramped;
    for (const [folder, kind] of [
      [small, "full"],
      [locked, "readOnly"],
      [foreign, "readOnly"],
    ] as const)
      expectOwn(kind, await save(lesson, folder).expectFailed("storage", SAYS[kind]));

    // Only the last bytes do not fit; and then the room has been given back.
    await save(await catalog.publish(archiveOf(2 ** 20 - 4096)), small).expectFailed(
      "storage",
      SAYS.full,
    );
    await save(await catalog.publish(archiveOf(900_000)), small).expectSaved();
  });
});
