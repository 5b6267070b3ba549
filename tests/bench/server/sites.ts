// The two ways to run Works Square, behind one interface.

import { statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Computer } from "../../e2e/support/computer.ts";
import { Bucket, Database, freePort, Nginx, nodeSettings } from "../../e2e/support/engines.ts";
import type { Program } from "../../e2e/support/processes.ts";
import { addUser, PRINCIPAL } from "../../e2e/support/school.ts";

interface Store {
  query<T>(sql: string): Promise<T[]>;
  execute(statements: string[]): Promise<void>;
  /** For many rows, while no node runs. It leaves the database as if they had been there for long. */
  fill(statements: string[]): Promise<void>;
  bytes(): Promise<number>;
  /** The processes that serve the nodes, if the database has its own. */
  pids(): Promise<number[]>;
}

export class Site {
  readonly origin: string;
  readonly store: Store;
  nodes: Program[] = [];
  readonly #computer: Computer;
  readonly #ports: number[];

  /** It has one account, `PRINCIPAL`. */
  static async onSqlite(owned: AsyncDisposableStack): Promise<Site> {
    const computer = owned.adopt(new Computer(), (it) => it.dispose());
    const port = await freePort();
    const store = sqliteStore(join(computer.serverDir, "works.db"));
    return new Site(computer, `http://127.0.0.1:${port}`, [port], store).#open();
  }

  static async asCluster(owned: AsyncDisposableStack): Promise<Site> {
    const database = owned.use(await Database.create());
    const bucket = owned.use(await Bucket.create());
    const computer = owned.adopt(new Computer(), (it) => it.dispose());
    computer.setEnv(nodeSettings(database, bucket));
    const ports = [await freePort(), await freePort()];
    const nginx = owned.use(await Nginx.start(ports));
    return new Site(computer, nginx.address, ports, postgresStore(database)).#open();
  }

  private constructor(computer: Computer, origin: string, ports: number[], store: Store) {
    this.#computer = computer;
    this.origin = origin;
    this.#ports = ports;
    this.store = store;
  }

  async fill(statements: string[]): Promise<void> {
    await Promise.all(this.nodes.map((node) => node.stop()));
    await this.store.fill(statements);
    await this.#start();
  }

  async #open(): Promise<Site> {
    await addUser(this.#computer, this.#computer.serverDir, PRINCIPAL);
    await this.#start();
    return this;
  }

  async #start(): Promise<void> {
    const computer = this.#computer;
    this.nodes = this.#ports.map((port, index) => {
      const dataDir = computer.serverDir + (index || "");
      const args = ["serve", "--data-dir", dataDir, "--listen", `127.0.0.1:${port}`];
      return computer.start(computer.program("works-square"), args, {
        WORKS_WORKS_LISTEN: "127.0.0.1:0",
      });
    });
    await Promise.all(this.nodes.map((node) => node.firstLine()));
  }
}

function sqliteStore(file: string): Store {
  const open = () => new DatabaseSync(file, { timeout: 30_000 });
  const execute = async (statements: string[], setup = "") => {
    using database = open();
    database.exec(`${setup}; BEGIN IMMEDIATE; ${statements.join(";")}; COMMIT`);
  };
  return {
    async query<T>(sql: string) {
      using database = open();
      return database.prepare(sql).all() as T[];
    },
    execute,
    // The log would have every page written twice. A node switches it on again.
    fill: (statements) =>
      execute(statements, "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -500000"),
    bytes: async () => statSync(file).size,
    pids: async () => [],
  };
}

function postgresStore(database: Database): Store {
  const column = async (sql: string) =>
    (await database.query<{ value: number }>(sql)).map(({ value }) => value);
  return {
    query: database.query,
    execute: (statements) => database.execute(statements.join(";")),
    async fill(statements) {
      // SQLite has checked the same rows' foreign keys, which here would take minutes.
      const quickly = ["SET session_replication_role = replica", "SET work_mem = '256MB'"];
      // Or PostgreSQL would do these by itself while it is being measured.
      const settle = ["COMMIT", "VACUUM ANALYZE", "CHECKPOINT", "BEGIN"];
      await database.execute([...quickly, ...statements, ...settle].join(";"));
    },
    bytes: async () => Number(await column("SELECT pg_database_size(current_database()) AS value")),
    pids: () =>
      column(
        `SELECT pid AS value FROM pg_stat_activity
         WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`,
      ),
  };
}
