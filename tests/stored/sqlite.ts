// Looking into a database whatever its schema.

import { basename } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { keptIn } from "./kept.ts";

export function databasesIn(folder: string): string[] {
  return keptIn(folder)
    .map(([path]) => path)
    .filter((path) => path.endsWith(".db"));
}

function tablesOf(database: DatabaseSync): string[] {
  const select = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name";
  return database
    .prepare(select)
    .all()
    .map(({ name }) => String(name));
}

/** An account's database has a version for each feature. */
export function versionsIn(path: string): Record<string, unknown> {
  using database = new DatabaseSync(path);
  const tables = tablesOf(database);
  let select = `SELECT '${basename(path)}' AS name, user_version AS version FROM pragma_user_version`;
  if (tables.includes("migrations"))
    select = "SELECT 'server' AS name, COUNT(*) AS version FROM migrations";
  if (tables.includes("schema_versions"))
    select = "SELECT feature AS name, version FROM schema_versions";
  const rows = database.prepare(select).all();
  return Object.fromEntries(rows.map(({ name, version }) => [name, version]));
}

/** Every table's rows. */
export function rowsOf(path: string): Record<string, unknown[]> {
  using database = new DatabaseSync(path, { readBigInts: true });
  const rows = (table: string) => database.prepare(`SELECT * FROM "${table}"`).all();
  return Object.fromEntries(tablesOf(database).map((table) => [table, rows(table)]));
}

/** Moves the write-ahead log of a stopped program into the database, which is far smaller. */
export function checkpoint(path: string): void {
  using database = new DatabaseSync(path);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
}

export function replaceText(path: string, old: string, replacement: string): void {
  using database = new DatabaseSync(path);
  for (const table of tablesOf(database)) {
    for (const { name } of database.prepare("SELECT name FROM pragma_table_info(?)").all(table)) {
      const update = `UPDATE "${table}" SET "${name}" = replace("${name}", ?1, ?2)
        WHERE typeof("${name}") = 'text' AND instr("${name}", ?1)`;
      database.prepare(update).run(old, replacement);
    }
  }
}
