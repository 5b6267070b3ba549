// What a Works Square on more than one machine stands on: PostgreSQL, S3 and nginx, all real.

import { execFile } from "node:child_process";
import { createHash, createHmac, randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { type Env, Program } from "./processes.ts";

export const MASTER_KEY = "one master key for all of a test's nodes";
const S3_KEY = "tests-only";
const S3_REGION = "us-east-1";
const PSQL_FLAGS = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "-vON_ERROR_STOP=1"];
const PSQL_ENV = { PATH: process.env.PATH ?? "", PGCLIENTENCODING: "UTF8" };

export type Row = Record<string, unknown>;

/** An empty database in the PostgreSQL that xtask has started. */
export class Database {
  readonly #server = addressIn("WORKS_TEST_POSTGRES");
  readonly name = freshName("_");
  readonly url = `${this.#server}/${this.name}`;

  static async create(): Promise<Database> {
    const database = new Database();
    await psql(`${database.#server}/postgres`, `CREATE DATABASE ${database.name}`);
    return database;
  }

  private constructor() {}

  /** The rows of a SELECT, or of a change with RETURNING. Bytes come as `\x` and hex. */
  readonly query = async <T = Row>(sql: string): Promise<T[]> => {
    const asJson = `WITH found AS (${sql}) SELECT COALESCE(json_agg(found), '[]') FROM found`;
    return JSON.parse(await psql(this.url, asJson));
  };

  /** Any number of statements, in one transaction. */
  async execute(sql: string): Promise<void> {
    await psql(this.url, `BEGIN; ${sql}; COMMIT`);
  }

  /** Keeps the locks that `sql` takes, until the returned function rolls it back. */
  async hold(sql: string): Promise<() => Promise<void>> {
    const session = new Program("psql", [...PSQL_FLAGS, this.url], PSQL_ENV, tmpdir());
    session.child.stdin.write(`BEGIN; ${sql};\n\\echo held\n`);
    await session.firstLine();
    return () => session.killAll();
  }

  /** Returns once so many connections wait for a lock. */
  async untilBlocked(count: number): Promise<void> {
    const blocked = `SELECT pid FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    const counted = async () => (await this.query(blocked)).length;
    await expect.poll(counted, "blocked connections").toBeGreaterThanOrEqual(count);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await psql(`${this.#server}/postgres`, `DROP DATABASE ${this.name} WITH (FORCE)`);
  }
}

async function psql(url: string, sql: string): Promise<string> {
  const options = { env: PSQL_ENV, maxBuffer: 1 << 28 };
  const running = promisify(execFile)("psql", [...PSQL_FLAGS, url], options);
  // If it ends before it has read everything, its own error says why.
  running.child.stdin?.on("error", () => {}).end(sql);
  return (await running).stdout;
}

/** An empty bucket in the MinIO that xtask has started. */
export class Bucket {
  readonly endpoint = addressIn("WORKS_TEST_S3");
  readonly name = freshName("-");

  static async create(): Promise<Bucket> {
    const bucket = new Bucket();
    await bucket.#send("PUT", "");
    return bucket;
  }

  private constructor() {}

  /** All of them, in order. */
  async keys(after = ""): Promise<string[]> {
    const page = String(await this.#send("GET", `?marker=${encodeURIComponent(after)}`));
    const keys = [...page.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key = ""]) => key);
    return page.includes("<IsTruncated>true") ? [...keys, ...(await this.keys(keys.at(-1)))] : keys;
  }

  read(key: string): Promise<Buffer> {
    return this.#send("GET", `/${key}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#send("DELETE", "", { "x-minio-force-delete": "true" });
  }

  async #send(method: string, rest: string, extra: Env = {}): Promise<Buffer> {
    const url = new URL(`/${this.name}${rest}`, this.endpoint);
    const response = await fetch(url, { method, headers: { ...signed(method, url), ...extra } });
    if (!response.ok) throw new Error(`${method} ${url}: ${await response.text()}`);
    return Buffer.from(await response.arrayBuffer());
  }
}

/** AWS's Signature Version 4, for a request with no body and at most one parameter. */
function signed(method: string, url: URL): Env {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const payload = "UNSIGNED-PAYLOAD";
  const headers = { host: url.host, "x-amz-content-sha256": payload, "x-amz-date": time };
  const names = Object.keys(headers).join(";");
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}`);
  const request = [method, url.pathname, url.search.slice(1), ...lines, "", names, payload];
  const scope = [time.slice(0, 8), S3_REGION, "s3", "aws4_request"];
  const digest = createHash("sha256").update(request.join("\n")).digest("hex");
  const claim = ["AWS4-HMAC-SHA256", time, scope.join("/"), digest].join("\n");
  const signature = [...scope, claim]
    .reduce(
      (key, part) => createHmac("sha256", key).update(part).digest(),
      Buffer.from(`AWS4${S3_KEY}`),
    )
    .toString("hex");
  const proof = `Credential=${S3_KEY}/${scope.join("/")}, SignedHeaders=${names}, Signature=${signature}`;
  return { ...headers, authorization: `AWS4-HMAC-SHA256 ${proof}` };
}

/** The environment of a node behind `Nginx`, and of `works-square user` beside it. */
export function nodeSettings(database: Pick<Database, "url">, bucket: Bucket): Env {
  return {
    WORKS_DATABASE_URL: database.url,
    WORKS_S3_ENDPOINT: bucket.endpoint,
    WORKS_S3_BUCKET: bucket.name,
    WORKS_S3_REGION: S3_REGION,
    WORKS_S3_ACCESS_KEY_ID: S3_KEY,
    WORKS_S3_SECRET_ACCESS_KEY: S3_KEY,
    WORKS_MASTER_KEY: MASTER_KEY,
    WORKS_TRUSTED_PROXIES: "127.0.0.1",
  };
}

/** Round robin with no stickiness. A reply's `x-upstream` header lists the ports that were tried. */
export class Nginx {
  /** `http://127.0.0.1:PORT` */
  readonly address: string;
  readonly program: Program;
  readonly #folder = mkdtempSync(join(tmpdir(), "makelore-nginx-"));

  /** `upstreams` are ports on 127.0.0.1, where nothing need listen yet. */
  static async start(upstreams: number[]): Promise<Nginx> {
    const nginx = new Nginx(await freePort(), upstreams);
    // It writes this file once it listens.
    const isUp = expect.poll(() => existsSync(join(nginx.#folder, "nginx.pid")), {
      timeout: 60_000,
    });
    await nginx.program.whileRunning(isUp.toBe(true));
    return nginx;
  }

  private constructor(port: number, upstreams: number[]) {
    this.address = `http://127.0.0.1:${port}`;
    writeFileSync(join(this.#folder, "nginx.conf"), nginxConfig(port, upstreams));
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const args = ["-p", this.#folder, "-c", "nginx.conf", "-e", "stderr"];
    this.program = new Program("nginx", args, env, this.#folder);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.program.killAll();
    rmSync(this.#folder, { recursive: true });
  }
}

/** The lines of `location` are those of docs/server.md. */
function nginxConfig(port: number, upstreams: number[]): string {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 8192; }
http {
    access_log off;
    ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
    upstream nodes {
        ${upstreams.map((upstream) => `server 127.0.0.1:${upstream} max_fails=0;`).join(" ")}
    }
    server {
        listen 127.0.0.1:${port} backlog=4096;
        add_header X-Upstream $upstream_addr always;
        location / {
            proxy_pass http://nodes;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            client_max_body_size 0;
            proxy_request_buffering off;
            proxy_read_timeout 600s;
        }
    }
}`;
}

/** Below those that the system hands out, so that it stays free while its node is restarted. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const probe = createServer();
  try {
    await once(probe.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(probe.close(), "close");
  return port;
}

function addressIn(variable: string): string {
  const address = process.env[variable];
  if (!address) throw new Error(`${variable} is not set. Run this through \`cargo xtask\`.`);
  return address;
}

function freshName(joint: string): string {
  return `test${joint}${randomBytes(8).toString("hex")}`;
}
