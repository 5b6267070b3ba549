// A host whose folders are really full or read-only, even for root. The mounts are its own: nothing
// else sees them, and they end with it.

import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { tmpdir } from "node:os";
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
