// The saved sets: what each holds, and copies of them to open.

import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Computer } from "../e2e/support/computer.ts";
import { unzip } from "../e2e/support/zip.ts";
import type { Recording } from "./record.ts";

export const SETS = join(import.meta.dirname, "sets");

export type Archive = "home.zip" | "app-backup.zip" | "school.zip" | "school-backup.zip";

/** A set has no app if only the server's formats were new. */
export type Expected = { formats: string[] } & Pick<Recording["expected"], "school"> &
  Partial<Recording["expected"]>;

export class SavedSet {
  readonly name: string;
  readonly expected: Expected;

  /** Oldest first. */
  static all(): SavedSet[] {
    return readdirSync(SETS)
      .sort()
      .map((name) => new SavedSet(name));
  }

  private constructor(name: string) {
    this.name = name;
    this.expected = JSON.parse(readFileSync(join(SETS, name, "expected.json"), "utf8"));
  }

  path(archive: Archive): string {
    return join(SETS, this.name, archive);
  }

  /** Into `folder`, which is empty. */
  unpack(archive: Archive, computer: Computer, folder: string): void {
    const unpacked = unzip(computer, readFileSync(this.path(archive)));
    for (const name of readdirSync(unpacked)) renameSync(join(unpacked, name), join(folder, name));
    for (const scratch of [unpacked, `${unpacked}.zip`]) rmSync(scratch, { recursive: true });
  }
}

/** Those of `formats` that are in no set. */
export function unsaved(formats: string[]): string[] {
  const saved = new Set(SavedSet.all().flatMap(({ expected }) => expected.formats));
  return formats.filter((format) => !saved.has(format));
}
