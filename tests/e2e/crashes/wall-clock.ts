// A computer's wall clock, set through libfaketime. Its monotonic clocks go on as they were.

import { globSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Computer } from "../support/computer.ts";

export const HOUR = 3600;
export const YEAR = 365 * 24 * HOUR;
/** Where a computer with a dead battery starts. */
export const TO_2010 = Math.round((Date.UTC(2010, 0, 1) - Date.now()) / 1000);

export class WallClock {
  readonly #computer: Computer;
  readonly #file: string;

  /** For the programs that start there from now on, and theirs. */
  constructor(computer: Computer) {
    const [library] = globSync("/usr/lib/*/faketime/libfaketimeMT.so.1");
    if (!library) throw new Error("libfaketime is missing. `cargo xtask e2e` installs it.");
    this.#computer = computer;
    this.#file = join(computer.home, "clock");
    this.set(0);
    computer.setEnv({
      LD_PRELOAD: library,
      FAKETIME_TIMESTAMP_FILE: this.#file,
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      FAKETIME_FORCE_MONOTONIC_FIX: "0",
      // A jump does not move the times of files that exist.
      NO_FAKE_STAT: "1",
    });
  }

  /** Puts it this many seconds ahead of the true time, at once. */
  set(seconds: number): void {
    writeFileSync(`${this.#file}.new`, seconds < 0 ? `${seconds}` : `+${seconds}`);
    renameSync(`${this.#file}.new`, this.#file);
  }

  /** The library leaves its shared memory behind when a program is killed. */
  [Symbol.dispose](): void {
    for (const { child } of this.#computer.programs) {
      for (const name of ["faketime_shm", "sem.faketime_sem"])
        rmSync(`/dev/shm/${name}_${child.pid}`, { force: true });
    }
  }
}
