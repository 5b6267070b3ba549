// Saves a new set, if the build writes a format version that no set has. See docs/data.md.

import assert from "node:assert/strict";
import { homedir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { type Computer, filesIn, REPOSITORY } from "../e2e/support/computer.ts";
import { unzip } from "../e2e/support/zip.ts";
import { App } from "../host/support/app.ts";
import { putFiles } from "../host/support/files.ts";
import { entriesOf, zipOf } from "../host/support/zips.ts";
import { keptIn } from "./kept.ts";
import { record } from "./record.ts";
import { type Expected, SavedSet, SETS, unsaved } from "./sets.ts";
import { checkpoint, databasesIn, rowsOf } from "./sqlite.ts";

const MOST_BYTES = 400_000;
/** Only running nodes on PostgreSQL have rows in it. */
const UNUSED_TABLE = "nodes";

function pack(folder: string): Buffer {
  databasesIn(folder).forEach(checkpoint);
  const files = keptIn(folder).map(([path, bytes]) => [relative(folder, path), bytes]);
  return zipOf(entriesOf(Object.fromEntries(files)));
}

/** A new table fails this until the recording uses its feature. */
function checkEveryTableHasRows(databases: string[]): void {
  const tables = databases.flatMap((path) => Object.entries(rowsOf(path)));
  const used = new Set(tables.flatMap(([table, rows]) => (rows.length > 0 ? table : [])));
  const empty = tables.map(([table]) => table).filter((table) => !used.has(table));
  assert.deepEqual(
    empty.filter((table) => table !== UNUSED_TABLE),
    [],
  );
}

/** Looks inside archives too. A database keeps its text as it is. */
function checkAnonymous(computer: Computer, name: string, bytes: Buffer): void {
  const build = dirname(computer.program("works-square"));
  for (const text of [REPOSITORY, build, `${homedir()}/`])
    assert.ok(!bytes.includes(text), `${name} holds ${text}`);
  if (!bytes.subarray(0, 4).equals(Buffer.from("PK\x03\x04"))) return;
  for (const [path, inner] of filesIn(unzip(computer, bytes)))
    checkAnonymous(computer, `${name}: ${basename(path)}`, inner);
}

/** As in `01-code4-server9`: its number, and the formats that are past their first version. */
function nameFor(formats: string[]): string {
  const changed = formats.filter((format) => !format.endsWith(" 1"));
  const number = String(SavedSet.all().length + 1).padStart(2, "0");
  return [number, ...changed.map((format) => format.replace(/(\.\w+)? /, ""))].join("-");
}

await using app = new App();
const { school, backups, ofApp, ofSchool, expected } = await record(app);
const { home } = app.computer;
checkEveryTableHasRows(databasesIn(school.dataDir));
checkEveryTableHasRows(databasesIn(home).filter((path) => basename(path) !== "works.db"));

// The app's own server is the same program, so a new schema alone needs no new app.
const needsApp = unsaved(ofApp).some((format) => !ofSchool.includes(format));
const formats = [...new Set([...ofSchool, ...(needsApp ? ofApp : [])])].sort();
assert.notDeepEqual(unsaved(formats), [], "Every format version that this build writes is saved.");

const seen: Expected = { formats, ...(needsApp ? expected : { school: expected.school }) };
const files = {
  "expected.json": Buffer.from(`${JSON.stringify(seen, null, 2)}\n`),
  "school.zip": pack(school.dataDir),
  "school-backup.zip": backups.school,
  ...(needsApp && { "home.zip": pack(home), "app-backup.zip": backups.app }),
};
for (const [name, bytes] of Object.entries(files)) checkAnonymous(school.computer, name, bytes);
const { length } = Buffer.concat(Object.values(files));
const folder = join(SETS, nameFor(formats));
putFiles(folder, files);
assert.ok(length <= MOST_BYTES, `${folder} has ${length} bytes. Delete it, and record less.`);
console.log(`Saved ${relative(REPOSITORY, folder)}, ${length} bytes.`);
