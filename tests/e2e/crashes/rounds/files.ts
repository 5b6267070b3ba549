// Every file of the computer and the server opens, and nothing temporary lies about.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join, relative } from "node:path";
import { expect } from "@playwright/test";
import { sha256 } from "../../../host/support/learning.ts";
import { openDatabase, type Place } from "./place.ts";

const READERS: Record<string, (path: string) => unknown> = {
  ".json": (path) => JSON.parse(readFileSync(path, "utf8")),
  ".jsonl": (path) => {
    const lines = readFileSync(path, "utf8").split("\n");
    assert.equal(lines.pop(), "", "the last line is whole");
    for (const line of lines) JSON.parse(line);
  },
  ".db": (path) => {
    using database = openDatabase(path);
    const check = (name: string) => database.prepare(`PRAGMA ${name}`).all().flatMap(Object.values);
    assert.deepEqual([check("integrity_check"), check("foreign_key_check")], [["ok"], []]);
  },
};

/** What is written beside its place, and the folders in which the host works. */
const TEMPORARY =
  /(^|\/)\.makelore-[^/]*$|\/(releases|plugins\/staging)\/[^/]+$|\/undo-\d+\.json$|\.pmem\/\.lock$/;

/** The host may still be clearing up, or writing down its last words. */
export async function expectFilesSound(place: Place): Promise<void> {
  const options = { message: "flaws in the files", intervals: [100, 250] };
  await expect.poll(() => [...flawsIn(place), ...flawsInStore(place)], options).toEqual([]);
}

function* flawsIn({ app: { computer }, serverDir }: Place): Generator<string> {
  for (const path of new Set([...pathsIn(computer.home), ...pathsIn(serverDir)])) {
    const name = relative(computer.home, path);
    if (TEMPORARY.test(name)) yield `${name} is left over`;
    try {
      READERS[extname(path)]?.(path);
    } catch (error) {
      yield `${name} does not open: ${error}`;
    }
  }
}

function* flawsInStore(place: Place): Generator<string> {
  for (const row of storedFiles(place)) {
    const path = join(place.serverDir, "files", row.key);
    if (!existsSync(path)) yield `the stored file ${row.key} is missing`;
    else if (sha256(readFileSync(path)) !== row.sha256) yield `the stored file ${row.key} differs`;
  }
}

/** Those that the server had stored, and not yet recorded, when it was killed. */
export function unusedFiles(place: Place): string[] {
  const folder = join(place.serverDir, "files");
  const used = new Set(storedFiles(place).map(({ key }) => join(folder, key)));
  return [...pathsIn(folder)].filter((path) => statSync(path).isFile() && !used.has(path));
}

function storedFiles(place: Place): { key: string; sha256: string }[] {
  return place.query(
    "SELECT key, sha256 FROM files UNION ALL SELECT key, sha256 FROM tenant_files",
  );
}

/** Folders too, but not the thousands of files that a template's packages have. */
function* pathsIn(folder: string): Generator<string> {
  if (basename(folder) === "node_modules" || !existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    yield path;
    if (entry.isDirectory()) yield* pathsIn(path);
  }
}
