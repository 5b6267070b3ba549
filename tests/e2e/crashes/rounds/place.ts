// A user's computer with its server and vendor, all of which last from round to round.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Stage, Verdict } from "../../../doubles/relay/stepwise.ts";
import { App, PUPIL } from "../../../host/support/app.ts";
import type { Bridge, Feed, Module } from "../../../host/support/bridge.ts";
import { NO_BROWSER } from "../../../host/support/publish.ts";
import { dashScopeAt } from "../../../host/support/services.ts";
import type { Account } from "../../support/account.ts";
import { expectEnded } from "../../support/computer.ts";
import { kill, type ProcessInfo } from "../../support/processes.ts";
import { PRINCIPAL, type School, writeConfig } from "../../support/school.ts";
import type { Kill, PlaceName } from "./plan.ts";
import { RelayedVendor } from "./vendor.ts";

/** Something that shows an activity going on: a step of an exchange, or what the user does or sees. */
export type Beat =
  { from: "server" | "vendor"; line: string; stage: Stage } | { from: "user"; line: string };

/** A round is far quicker than a user. */
const LIMITS = { requests_per_minute: 100_000, model_calls_per_minute: 100_000 };
/** Well within the life of an access token. */
const LOGIN_MS = 5 * 60_000;

export class Place {
  readonly name: PlaceName;
  /** Packaged, so that its login has to survive each kill. */
  readonly app = new App({ packaged: true });
  readonly vendor = new RelayedVendor();
  onBeat: ((beat: Beat) => Verdict | Promise<Verdict>) | undefined;
  #school: School | undefined;
  #admin: { account: Account; until: number } | undefined;
  #feeds: Feed<unknown>[] = [];
  /** What ran under the host when it was killed. Undefined while it lives. */
  #orphans: ProcessInfo[] | undefined;

  constructor(name: PlaceName) {
    this.name = name;
  }

  get bridge(): Bridge {
    return this.app.bridge;
  }

  get serverDir(): string {
    return this.#school?.dataDir ?? this.app.computer.serverDir;
  }

  async open(): Promise<void> {
    const { app, vendor } = this;
    (await vendor.startRelay()).overseer = (line, stage) =>
      this.#beat({ from: "vendor", line, stage });
    app.computer.setEnv(NO_BROWSER);
    await app.computer.startKeyring();
    if (this.name === "home") {
      writeConfig(this.serverDir, { limits: LIMITS });
      await app.open();
      const draft = dashScopeAt(vendor);
      await app.bridge.call("services.saveVendor", { id: randomUUID(), draft });
      return;
    }
    const [school] = await Promise.all([app.startSchool({ limits: LIMITS }), app.serve()]);
    this.#school = school;
    await (await school.admin()).addVendor(vendor);
    await school.addUser(PUPIL);
    const relay = await app.startRelay(school.address);
    relay.overseer = (line, stage) => this.#beat({ from: "server", line, stage });
    await app.signIn(PUPIL, relay.address);
  }

  /** Reaches the school's server directly, where no fault is. */
  async admin(): Promise<Account> {
    const school = this.#school ?? assert.fail("there is no school");
    if (!this.#admin || this.#admin.until < Date.now())
      this.#admin = { account: await school.signIn(PRINCIPAL), until: Date.now() + LOGIN_MS };
    return this.#admin.account;
  }

  /** Reads the server's database. */
  query<Row>(sql: string): Row[] {
    using database = openDatabase(join(this.serverDir, "works.db"));
    return database
      .prepare(sql)
      .all()
      .map((row) => ({ ...row }) as Row);
  }

  /** Tells of something that the user does or sees, at which a kill can be aimed. */
  note(line: string): void {
    void this.#beat({ from: "user", line });
  }

  async enter(module: Module): Promise<void> {
    await this.bridge.call("app.setPresence", { module, visible: true });
  }

  /** The subscription lasts until the user leaves. */
  showing<Event>(feed: Feed<Event>): Feed<Event> {
    this.#feeds.push(feed as Feed<unknown>);
    return feed;
  }

  async leave(): Promise<void> {
    for (const feed of this.#feeds.splice(0)) this.bridge.unsubscribe(feed);
    await this.bridge.call("app.setPresence", { module: null, visible: true });
  }

  /** Kills at once, and gives false if no such program runs. A server comes straight back, as under systemd. */
  kill(fault: Kill): Promise<void> | false {
    const { app } = this;
    switch (fault) {
      case "host killed":
        // Frozen first, so that it starts nothing after the list is made.
        app.host.child.kill("SIGSTOP");
        this.#orphans = app.host.descendants();
        return app.host.stop("SIGKILL");
      case "agent killed": {
        const servers = app.agentServers();
        for (const { pid } of servers) kill(pid);
        return servers.length > 0 && expectEnded(servers);
      }
      case "server killed":
        return (this.#school ?? assert.fail("there is no school")).restart();
    }
  }

  get isHostDead(): boolean {
    return this.#orphans !== undefined;
  }

  /** Starts the host if it was killed, once all that it had started has ended. */
  async recover(): Promise<void> {
    if (!this.#orphans) return;
    await expectEnded(this.#orphans);
    [this.#orphans, this.#feeds] = [undefined, []];
    await this.app.serve();
    const session = await this.showing(this.bridge.subscribe("account.session", null)).until();
    assert.equal(session.state, "signedIn", "the login is kept");
  }

  /** Copies the programs' output and all their files, which are deleted when the test ends. */
  keepEvidence(folder: string): void {
    const computers = { computer: this.app.computer, school: this.#school?.computer };
    const filter = (path: string) => basename(path) !== "node_modules" && existsSync(path);
    mkdirSync(folder, { recursive: true });
    for (const [name, computer] of Object.entries(computers)) {
      if (!computer) continue;
      const outputs = computer.programs.map(({ command, output }) => `$ ${command}\n${output}`);
      writeFileSync(join(folder, `${name}.log`), outputs.join("\n"));
      cpSync(computer.home, join(folder, name), { recursive: true, filter });
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.app[Symbol.asyncDispose]();
    await this.vendor.close();
  }

  #beat(beat: Beat): Verdict | Promise<Verdict> {
    return this.onBeat?.(beat) ?? "pass";
  }
}

/** Beside the program that has it open. */
export function openDatabase(path: string): DatabaseSync {
  return new DatabaseSync(path, { readOnly: true, timeout: 30_000 });
}
