// The account that `MAKELORE_USER` names. To its programs the machine has no checkout, Node or
// Rust. The mounts that hide them are each program's own: nothing else sees them.

import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "./processes.ts";

export const DEVELOPER_TOOLS = ["node", "npm", "npx", "cargo", "rustc"];
const SYSTEM_FOLDERS = ["/usr/local/bin", "/usr/bin", "/bin"];

/** Takes the account, the checkout, files to hide up to `--`, and the command. */
const ENTER = `set -e
account=$1 checkout=$2; shift 2
while [ "$1" != -- ]; do /bin/mount --bind /dev/null "$1"; shift; done
/bin/mount -t tmpfs -o ro,mode=0 hidden "$checkout"
umask 022
exec /usr/bin/setpriv --reuid="\${account%:*}" --regid="\${account#*:}" --clear-groups "$@"`;

export class OrdinaryUser {
  readonly uid: number;
  readonly env: Env;
  /** Goes before a command, which keeps the process id. Only root can run it. */
  readonly launcher: string[];
  readonly #gid: number;

  constructor(name: string, checkout: string) {
    const id = (flag: string) => Number(execFileSync("id", [flag, name], { encoding: "utf8" }));
    [this.uid, this.#gid] = [id("-u"), id("-g")];
    this.env = { USER: name, LOGNAME: name, SHELL: "/bin/bash", PATH: SYSTEM_FOLDERS.join(":") };
    const tools = SYSTEM_FOLDERS.flatMap((folder) => DEVELOPER_TOOLS.map((it) => join(folder, it)));
    const hidden = new Set(tools.filter(existsSync).map((tool) => realpathSync(tool)));
    const privately = ["/usr/bin/unshare", "--mount", "/bin/sh", "-c", ENTER, "sh"];
    this.launcher = [...privately, `${this.uid}:${this.#gid}`, checkout, ...hidden, "--"];
  }

  /** Gives it a new folder. What a test writes there later, it can change through its group. */
  share(folder: string): void {
    chownSync(folder, this.uid, this.#gid);
    chmodSync(folder, 0o2700);
    process.umask(0o002);
  }

  /** Makes it the owner of what a test has written, since only an owner may change a mode. */
  handOver(folder: string): void {
    // It fails for a file that a running program has just removed, and goes on.
    spawnSync("chown", ["-hR", "--from=0", `${this.uid}:${this.#gid}`, folder]);
  }
}
