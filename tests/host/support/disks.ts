// Programs whose folders are really full or read-only, even for root. The mounts are their own:
// nothing else sees them, and they end with the test.

import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Computer } from "../../e2e/support/computer.ts";
import type { Env, Program } from "../../e2e/support/processes.ts";
import { App } from "./app.ts";

const PRIVATELY = ["--map-root-user", "--mount"];
const MOUNT = `set -e
for disk in "$SMALL" "$LOCKED"; do mount -t tmpfs -o size=1m disk "$disk"; done
for folder in "$SMALL" "$LOCKED" "$FOREIGN"; do printf %s "$CONTENT" > "$folder/$NAME"; done
mount -o remount,ro,bind "$LOCKED"
chmod 555 "$FOREIGN"
exec setpriv --bounding-set=-all --inh-caps=-all "$@"`;

const trial = spawnSync("unshare", [...PRIVATELY, "mount", "-t", "tmpfs", "disk", tmpdir()]);
/** A reason to skip, where the system forbids private mounts. */
export const NO_MOUNTS =
  trial.status !== 0 && `no private mounts here: ${trial.error ?? trial.stderr}`.trim();

export class AppWithBadDisks extends App {
  /** Holds 1 MiB. */
  readonly small = this.folder("小 U 盘");
  /** Is mounted read-only. */
  readonly locked = this.folder("写保护的 U 盘");
  /** Lacks the permission to write. */
  readonly foreign = this.folder("老师的 文件夹");
  readonly #existing: Env;

  /** Each of the three starts with this file in it. */
  constructor(name: string, content: string) {
    super();
    this.#existing = { NAME: name, CONTENT: content };
  }

  override start(args: string[], env?: Env): Program {
    const folders = { SMALL: this.small, LOCKED: this.locked, FOREIGN: this.foreign };
    const command = ["sh", "-c", MOUNT, "sh", this.computer.program("makelore-cli"), ...args];
    return this.computer.start("unshare", [...PRIVATELY, ...command], {
      ...env,
      ...folders,
      ...this.#existing,
    });
  }

  /** Where a test finds what the host sees at `path`. */
  inside(path: string): string {
    return `/proc/${this.host.child.pid}/root${path}`;
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    chmodSync(this.foreign, 0o755);
    await super[Symbol.asyncDispose]();
  }
}

const BALLAST = "别的 大文件";

/** Disks that go bad under running programs, and recover. */
export class Disks {
  readonly #computer: Computer;
  readonly #pid: number | undefined;
  readonly #enter: string[];

  /** Moves each of `folders`, with what is in it, to a disk of its own. */
  static async under(computer: Computer, ...folders: string[]): Promise<Disks> {
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    // After the mount, `.` is still the folder beneath it.
    const mount = `set -e
      for disk; do cd "$disk"; mount -t tmpfs -o size=48m disk "$disk"; cp -a . "$disk"; done
      echo mounted; exec cat`;
    const keeper = computer.start("unshare", [...PRIVATELY, "sh", "-c", mount, "sh", ...folders]);
    await keeper.firstLine();
    return new Disks(computer, keeper);
  }

  private constructor(computer: Computer, { child: { pid } }: Program) {
    this.#computer = computer;
    this.#pid = pid;
    this.#enter = [`--target=${pid}`, "--user", "--mount", "--preserve-credentials"];
  }

  /** Only what is started here sees the disks. */
  start(command: string, args: string[], env?: Env): Program {
    return this.#computer.start("nsenter", [...this.#enter, command, ...args], env);
  }

  /** Where a test finds what those programs see at `path`. */
  inside(path: string): string {
    return `/proc/${this.#pid}/root${path}`;
  }

  /** Leaves `room` bytes. Gives the way to make room again. */
  fill(folder: string, room = 0): () => void {
    const ballast = this.inside(join(folder, BALLAST));
    const { bavail, bsize } = statfsSync(this.inside(folder));
    try {
      writeFileSync(ballast, Buffer.alloc(bavail * bsize - room));
    } catch (error) {
      // A program has written meanwhile.
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
    return () => rmSync(ballast);
  }

  /** Files that are open for writing stay so, as when permissions change. Gives the way back. */
  async protect(folder: string): Promise<() => Promise<unknown>> {
    const run = (...command: string[]) => this.#computer.run("nsenter", ...this.#enter, ...command);
    await run("mount", "--bind", "-o", "ro", folder, folder);
    return () => run("umount", "--lazy", folder);
  }
}

/** Its projects are on one of `disks`, and its data on another. */
export class AppOnDisks extends App {
  #disks: Disks | undefined;

  /** Each of `others` gets a disk too. */
  async mount(...others: string[]): Promise<Disks> {
    const { computer } = this;
    this.#disks = await Disks.under(computer, computer.projectsDir, computer.dataDir, ...others);
    return this.#disks;
  }

  override start(args: string[], env?: Env): Program {
    if (!this.#disks) throw new Error("The disks are not mounted.");
    return this.#disks.start(this.computer.program("makelore-cli"), args, env);
  }
}
