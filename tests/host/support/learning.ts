// A school's catalog behind a relay, and one download from it as the interface sees it.

import assert from "node:assert/strict";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import type { Meddler, Relay } from "../../doubles/relay/index.ts";
import type { Account } from "../../e2e/support/account.ts";
import type { Pupil, School } from "../../e2e/support/school.ts";
import { App, PUPIL } from "./app.ts";
import {
  type Download,
  type Feed,
  type HostError,
  type LessonArchive,
  refusalOf,
} from "./bridge.ts";
import { entriesOf, STORED, zipOf } from "./zips.ts";

type State = Download["state"];

export const TITLE = "会跳的小球";
export const README = `# ${TITLE}\n\n用二十行代码让小球跳起来。\n`;
/** The file that a download is to replace. */
export const [NAME, OLD] = ["我的 作业(1).zip", "上周的作业"];
/** How much of an archive gets through before it is held or cut. */
export const PART = 300_000;

export const sha256 = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

/** Another one each time. */
export function archiveOf(bytes = 2_000_000): Buffer {
  const files = { "README.md": README, "noise.bin": randomBytes(bytes) };
  return zipOf(entriesOf(files, () => ({ method: STORED })));
}

export class Catalog {
  readonly school: School;
  readonly admin: Account;
  readonly relay: Relay;
  /** Has `PUPIL` signed in, for the tests that leave the host as it is. */
  readonly app: App;

  /** It lasts as long as the test file. */
  static async start(): Promise<Catalog> {
    const app = new App();
    after(() => app[Symbol.asyncDispose]());
    const limits = { requests_per_minute: 100_000 };
    const [school] = await Promise.all([app.startSchool({ limits }), app.serve()]);
    const catalog = new Catalog(
      app,
      school,
      await school.admin(),
      await app.startRelay(school.address),
    );
    await school.addUser(PUPIL);
    await catalog.enter(app);
    return catalog;
  }

  private constructor(app: App, school: School, admin: Account, relay: Relay) {
    this.app = app;
    this.school = school;
    this.admin = admin;
    this.relay = relay;
  }

  /** Signs in by way of the relay, and opens Learning. */
  async enter(app: App, pupil: Pupil = PUPIL): Promise<void> {
    await app.signIn(pupil, this.relay.address);
    await app.bridge.call("app.setPresence", { module: "learning", visible: true });
  }

  async publish(archive = archiveOf()): Promise<Published> {
    const lesson = new Published(this, archive);
    await lesson.upload(archive);
    await lesson.release(true);
    return lesson;
  }
}

/** Each test has its own, so that what the relay does to it touches no other. */
export class Published {
  readonly id = randomUUID();
  /** The first hop, and the later ones, which end in its bytes. */
  readonly entrance = new RegExp(`^GET /api/learning/projects/${this.id}/archive`);
  readonly bytes = new RegExp(`^GET /api/learning/downloads/${this.id}/`);
  readonly archive: Buffer;
  readonly #catalog: Catalog;
  readonly #route = `/api/admin/learning/projects/${this.id}`;

  constructor(catalog: Catalog, archive: Buffer) {
    this.#catalog = catalog;
    this.archive = archive;
  }

  async upload(archive: Buffer): Promise<void> {
    await this.#catalog.admin.ask("PUT", `${this.#route}/archive?name=ball.zip`, archive);
  }

  async release(publish: boolean): Promise<void> {
    await this.#catalog.admin.ask("POST", `${this.#route}/release`, { publish });
  }

  /** Decides how requests for its bytes are answered. */
  serve(meddler: Meddler): void {
    this.#catalog.relay.meddle(this.bytes, meddler);
  }

  /** The next reply stops after `PART` bytes, until the returned function is called. */
  hold(): () => Promise<void> {
    const held = Promise.withResolvers<() => void>();
    this.serve(async (exchange, turn) =>
      turn > 0 ? exchange.pass() : held.resolve(exchange.hold(await exchange.ask(), PART)),
    );
    return async () => (await held.promise)();
  }

  /** The first reply breaks after `PART` bytes, and `then` answers the later requests. */
  cut(then: Meddler = (exchange) => exchange.pass()): void {
    this.serve(async (exchange, turn) =>
      turn > 0 ? then(exchange, turn - 1) : exchange.cut(await exchange.ask(), PART),
    );
  }

  /** Changes what the catalog says of its archive. */
  declare(changes: Partial<LessonArchive>): void {
    this.#catalog.relay.meddle(
      new RegExp(`^GET /api/learning/projects/${this.id}$`),
      async (exchange) => {
        const reply = await exchange.ask();
        const lesson = JSON.parse(reply.body.toString());
        Object.assign(lesson.archive, changes);
        exchange.send({ ...reply, body: Buffer.from(JSON.stringify(lesson)) });
      },
    );
  }

  /** Serves what the server would refuse to take, under its true hash and size. */
  forge(body: Buffer): void {
    this.declare({ sha256: sha256(body), bytes: body.length });
    this.#catalog.relay.meddle(this.entrance, async (exchange) => {
      const url = exchange.url.replace(sha256(body), sha256(this.archive));
      exchange.send(await exchange.ask({ url }));
    });
    this.serve(async (exchange) =>
      exchange.send({ ...(await exchange.ask({ range: null })), body }),
    );
  }

  /** Without a `folder`, it goes over `OLD` in a new one. */
  save(app: App = this.#catalog.app, folder?: string): Saving {
    const target = folder ?? app.folder(`下载 ${randomUUID()}`);
    if (!folder) writeFileSync(join(target, NAME), OLD);
    return new Saving(app, this, target);
  }
}

export class Saving {
  readonly at = { downloadId: randomUUID() };
  readonly feed: Feed<Download[]>;
  readonly outcome: Promise<unknown>;
  /** Where the test looks for the result. */
  folder: string;
  readonly #app: App;
  readonly #lesson: Published;

  constructor(app: App, lesson: Published, folder: string) {
    this.#app = app;
    this.#lesson = lesson;
    this.folder = folder;
    const params = { ...this.at, lessonId: lesson.id, path: join(folder, NAME) };
    this.feed = app.bridge.subscribe("learning.downloads", null);
    this.outcome = this.feed.until().then(() => app.bridge.call("learning.download", params));
    // A test may be busy with something else when it fails.
    this.outcome.catch(() => {});
  }

  get states(): State[] {
    return this.feed.events.flatMap((all) => this.#stateIn(all) ?? []);
  }

  async until(isWanted: (state: State) => boolean): Promise<State> {
    const hasEnded = ({ type }: State) => ["saved", "cancelled", "failed"].includes(type);
    const all = await this.feed.until((all) => {
      const state = this.#stateIn(all);
      return state !== undefined && (isWanted(state) || hasEnded(state));
    });
    const state = this.#stateIn(all) ?? assert.fail();
    assert.ok(isWanted(state), `it ended as ${JSON.stringify(state)}`);
    return state;
  }

  underWay(): Promise<State> {
    return this.until((state) => state.type === "running" && state.done > 0);
  }

  partials(): string[] {
    return readdirSync(this.folder).filter((name) => /^\.makelore-.*\.part$/.test(name));
  }

  async expectSaved(archive = this.#lesson.archive): Promise<void> {
    assert.equal(await this.outcome, "saved");
    await this.#expectEnd({ type: "saved" });
    assert.deepEqual(readdirSync(this.folder), [NAME]);
    assert.equal(sha256(readFileSync(join(this.folder, NAME))), sha256(archive));
  }

  async expectCancelled(): Promise<void> {
    assert.equal(await this.outcome, "cancelled");
    this.expectUntouched();
    await this.#expectEnd({ type: "cancelled" });
  }

  async expectFailed(code: HostError["code"], message: RegExp): Promise<HostError> {
    const error = await refusalOf(this.outcome);
    assert.equal(error.code, code, JSON.stringify(error));
    assert.match(error.message, message);
    this.expectUntouched();
    await this.#expectEnd({ type: "failed", error });
    return error;
  }

  expectUntouched(): void {
    assert.deepEqual(readdirSync(this.folder), [NAME]);
    assert.equal(readFileSync(join(this.folder, NAME), "utf8"), OLD);
  }

  async #expectEnd(end: State): Promise<void> {
    assert.deepEqual(await this.until(({ type }) => type === end.type), end);
    expectDiscreet(this.#app, this.feed.events);
  }

  #stateIn(all: Download[]): State | undefined {
    return all.find(({ id }) => id === this.at.downloadId)?.state;
  }
}

/** No path, token or address is in what the interface was given. */
export function expectDiscreet(app: App, given: unknown): void {
  const text = JSON.stringify(given);
  for (const secret of [
    app.computer.home,
    NAME,
    ".part",
    "://",
    "127.0.0.1",
    "/api/",
    "ticket",
    "Bearer",
  ])
    assert.ok(
      !text.includes(secret),
      `${secret} is in ${text.slice(Math.max(0, text.indexOf(secret) - 200)).slice(0, 400)}`,
    );
}
