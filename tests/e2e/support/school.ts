// A school's Works Square: the real program, on a computer of its own.

import { mkdirSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Loopback, splice } from "../../doubles/loopback.ts";
import type { SmsAccount } from "../../doubles/sms/index.ts";
import { Account } from "./account.ts";
import { Computer } from "./computer.ts";
import { type Env, outcomeOf, type Program } from "./processes.ts";

type Module = "code" | "canvas" | "robot" | "learning";

export interface SchoolConfig {
  modules?: Partial<Record<Module, boolean>>;
  /** An SMS double will do. */
  sms?: { account: SmsAccount; endpoint: string };
  /** As the config file spells them, such as `project_quota_mb`. */
  limits?: Record<string, number>;
}

export interface Pupil {
  name: string;
  password: string;
  phone?: string;
  role?: "admin" | "teacher" | "student";
  class?: string;
}

export const PRINCIPAL: Pupil = { name: "王校长", password: "principal-校长-2026", role: "admin" };

export class School {
  readonly computer = new Computer();
  /** Is given all that clients send. */
  overhear: ((bytes: Buffer) => void) | undefined;
  /** Is given all that the server sends, and may change it in place. */
  tamper: ((bytes: Buffer) => void) | undefined;
  readonly #door: Loopback;
  #running: { program: Program; port: number } | undefined;
  #generation = 0;
  #admin: Promise<Account> | undefined;

  /** It listens behind a relay, so that nothing else can take its address while it is stopped. */
  static async start(config: SchoolConfig = {}): Promise<School> {
    const relay = createServer();
    const school = new School(await Loopback.listen(relay));
    relay.on("connection", (near) => {
      const far = school.#running && connect(school.#running.port, "127.0.0.1");
      far?.on("data", (bytes: Buffer) => school.tamper?.(bytes));
      if (far) splice(near, far);
      else near.resetAndDestroy();
      near.on("data", (bytes: Buffer) => school.overhear?.(bytes));
    });
    try {
      await school.restart(config);
    } catch (error) {
      await school.close();
      throw error;
    }
    return school;
  }

  private constructor(door: Loopback) {
    this.#door = door;
  }

  /** `http://127.0.0.1:PORT`, the same for as long as the test runs. */
  get address(): string {
    return this.#door.origin;
  }

  get dataDir(): string {
    return join(this.computer.home, `服务器 ${this.#generation}`);
  }

  get program(): Program {
    if (!this.#running) throw new Error("The school's server is stopped.");
    return this.#running.program;
  }

  /** Starts it, whether or not it runs. Without `config`, the config file stays as it is. */
  async restart(config?: SchoolConfig, env?: Env): Promise<void> {
    await this.stop();
    if (config) writeConfig(this.dataDir, config);
    const args = ["serve", "--data-dir", this.dataDir, "--listen", "127.0.0.1:0"];
    const program = this.computer.start(this.computer.program("works-square"), args, env);
    this.#running = { program, port: Number(new URL(await program.firstLine()).port) };
  }

  /** As in a power cut: open connections break, and so do new ones. */
  async stop(): Promise<void> {
    const program = this.#running?.program;
    this.#running = undefined;
    await program?.stop("SIGKILL");
  }

  /** Puts another server, with no accounts, at the same address. */
  async replace(): Promise<void> {
    this.#generation++;
    this.#admin = undefined;
    await this.restart({});
  }

  addUser(pupil: Pupil): Promise<string> {
    return addUser(this.computer, this.dataDir, pupil);
  }

  /** Runs `works-square user`, as in `user(["set", "小明", "--close", "code"])`. */
  user(args: string[], input?: string): Promise<string> {
    return userCommand(this.computer, this.dataDir, args, input);
  }

  /** Signs in to the server itself. */
  signIn({ name, password }: Pupil): Promise<Account> {
    return Account.signIn(this.address, name, password);
  }

  /** Gives a way to GET the server's routes as that user. */
  async readerFor(pupil: Pupil): Promise<<T>(path: string) => Promise<T>> {
    const account = await this.signIn(pupil);
    return (path) => account.ask("GET", path);
  }

  /** `PRINCIPAL`, who is added the first time. */
  admin(): Promise<Account> {
    this.#admin ??= this.addUser(PRINCIPAL).then(() => this.signIn(PRINCIPAL));
    return this.#admin;
  }

  async close(): Promise<void> {
    await this.#door.close();
    await this.computer.dispose();
  }
}

/** Adds an account to the server whose folder is `dataDir`, which may be an embedded one's. */
export function addUser(computer: Computer, dataDir: string, pupil: Pupil): Promise<string> {
  const { name, password, ...options } = pupil;
  const flags = Object.entries(options).flatMap(([flag, value]) => [`--${flag}`, value]);
  return userCommand(computer, dataDir, ["add", name, ...flags], password);
}

/** Gives what `works-square user` prints, and fails if it does. `input` is one line of stdin. */
async function userCommand(
  computer: Computer,
  dataDir: string,
  args: string[],
  input = "",
): Promise<string> {
  const command = ["user", ...args, "--data-dir", dataDir];
  const program = computer.start(computer.program("works-square"), command);
  program.child.stdin.end(`${input}\n`);
  const { code, stdout, stderr } = await outcomeOf(program);
  if (code !== 0) throw new Error(`works-square ${command.join(" ")}: ${stderr}`);
  return stdout;
}

export function writeConfig(dataDir: string, config: SchoolConfig): void {
  mkdirSync(dataDir, { recursive: true });
  writeFileSync(join(dataDir, "works-square.toml"), tomlOf(config));
}

function tomlOf({ modules, sms, limits }: SchoolConfig): string {
  const table = (name: string, values?: object) =>
    values
      ? [
          `[${name}]`,
          ...Object.entries(values).map(([key, to]) => `${key} = ${JSON.stringify(to)}`),
        ]
      : [];
  const sender = sms && {
    access_key_id: sms.account.accessKeyId,
    access_key_secret: sms.account.accessKeySecret,
    sign_name: sms.account.signName,
    template_code: sms.account.templateCode,
    endpoint: sms.endpoint,
  };
  const tables = [table("modules", modules), table("sms", sender), table("limits", limits)];
  return [...tables.flat(), ""].join("\n");
}
