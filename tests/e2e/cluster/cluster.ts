// Two nodes of the real program behind nginx, which share only PostgreSQL and S3.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestInfo } from "@playwright/test";
import { Account } from "../support/account.ts";
import { Computer } from "../support/computer.ts";
import { Bucket, Database, freePort, Nginx, nodeSettings } from "../support/engines.ts";
import { test as base } from "../support/fixtures.ts";
import { expectBalanced } from "../support/ledger.ts";
import type { Env, Program } from "../support/processes.ts";
import { addUser, PRINCIPAL, type Pupil } from "../support/school.ts";

export type Pair<T> = readonly [T, T];

export function onBoth<T, U>(pair: Pair<T>, act: (one: T) => U): Promise<Pair<Awaited<U>>> {
  return Promise.all([act(pair[0]), act(pair[1])]);
}

export class ServerNode {
  readonly computer = new Computer();
  readonly port: number;
  readonly worksPort: number;
  #program: Program | undefined;

  static async create(): Promise<ServerNode> {
    return new ServerNode(await freePort(), await freePort());
  }

  private constructor(port: number, worksPort: number) {
    this.port = port;
    this.worksPort = worksPort;
  }

  /** Past nginx, for a test that must know which node it asks. */
  get address(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get program(): Program {
    if (!this.#program) throw new Error("The node has not been started.");
    return this.#program;
  }

  /** Does not wait for it. `changes` hold for this run only. */
  launch(changes: Env = {}): Program {
    const { computer, port, worksPort } = this;
    const args = ["serve", "--data-dir", computer.serverDir, "--listen", `127.0.0.1:${port}`];
    const env = { WORKS_WORKS_LISTEN: `127.0.0.1:${worksPort}`, ...changes };
    this.#program = computer.start(computer.program("works-square"), args, env);
    return this.#program;
  }

  async start(changes?: Env): Promise<void> {
    await this.launch(changes).firstLine();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.computer.dispose();
  }
}

export class Cluster {
  readonly database: Database;
  readonly bucket: Bucket;
  readonly nodes: Pair<ServerNode>;
  /** nginx's, before the nodes' own ports and before their ports for works. */
  readonly address: string;
  readonly worksAddress: string;
  readonly #owned: AsyncDisposableStack;

  /** No node runs yet, and the database is empty. */
  static async create(): Promise<Cluster> {
    await using owned = new AsyncDisposableStack();
    const [database, bucket] = [
      owned.use(await Database.create()),
      owned.use(await Bucket.create()),
    ];
    const nodes = [
      owned.use(await ServerNode.create()),
      owned.use(await ServerNode.create()),
    ] as const;
    const front = owned.use(await Nginx.start(nodes.map(({ port }) => port)));
    const works = owned.use(await Nginx.start(nodes.map(({ worksPort }) => worksPort)));
    return new Cluster(database, bucket, nodes, [front, works], owned.move());
  }

  private constructor(
    database: Database,
    bucket: Bucket,
    nodes: Pair<ServerNode>,
    [front, works]: Pair<Nginx>,
    owned: AsyncDisposableStack,
  ) {
    this.database = database;
    this.bucket = bucket;
    this.nodes = nodes;
    this.address = front.address;
    this.worksAddress = works.address;
    this.#owned = owned;
    for (const { computer } of nodes)
      computer.setEnv({ ...nodeSettings(database, bucket), WORKS_WORKS_URL: works.address });
  }

  /** Starts both at the same moment. */
  async start(changes?: Env): Promise<void> {
    await onBoth(this.nodes, (node) => node.start(changes));
  }

  async addUser(pupil: Pupil): Promise<void> {
    const [{ computer }] = this.nodes;
    await addUser(computer, computer.serverDir, pupil);
  }

  /** By way of nginx, unless a node is given. */
  signIn({ name, password }: Pupil, { address }: { address: string } = this): Promise<Account> {
    return Account.signIn(address, name, password);
  }

  /** Adds `PRINCIPAL`, and signs in by way of nginx. */
  async admin(): Promise<Account> {
    await this.addUser(PRINCIPAL);
    return this.signIn(PRINCIPAL);
  }

  /** Adds the user, and signs in at each node. */
  async enrol(pupil: Pupil): Promise<Pair<Account>> {
    await this.addUser(pupil);
    return onBoth(this.nodes, (node) => this.signIn(pupil, node));
  }

  /** The ledger balances, and the bucket has the files that are in use and no other. */
  async expectTidy(): Promise<void> {
    await expectBalanced(this.database.query);
    const inUse = "SELECT key FROM files UNION ALL SELECT key FROM tenant_files";
    const keys = (await this.database.query<{ key: string }>(inUse)).map(({ key }) => key);
    await expect.poll(() => this.bucket.keys(), "the bucket's files").toEqual(keys.sort());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#owned.disposeAsync();
  }
}

/** A fixture, for whichever `test` a file builds on. */
export async function provideCluster(
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  {}: object,
  use: (cluster: Cluster) => Promise<void>,
  info: TestInfo,
): Promise<void> {
  await using cluster = await Cluster.create();
  await use(cluster);
  const logs = cluster.nodes.map(({ computer }) =>
    computer.programs.map((it) => it.output).join("\n"),
  );
  if (info.status !== info.expectedStatus) {
    mkdirSync(info.outputDir, { recursive: true });
    for (const [index, log] of logs.entries())
      writeFileSync(join(info.outputDir, `node-${index}.log`), log);
  }
  expect(logs.join("\n")).not.toContain("panicked");
}

export const test = base.extend<{ cluster: Cluster }>({ cluster: provideCluster });
