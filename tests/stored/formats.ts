// Which version of each format is in a folder, as the files themselves say.

import { basename } from "node:path";
import { keptIn } from "./kept.ts";
import { versionsIn } from "./sqlite.ts";

type Version = [format: string, version: unknown];

/** Sorted, as in `["code 4", "project.json 1", "server 9"]`. Unpack backups first. */
export function formatsIn(...folders: string[]): string[] {
  const versions = folders.flatMap(keptIn).flatMap(([path, bytes]) => versionsOf(path, bytes));
  const known = versions.filter(([, version]) => version !== undefined);
  return [...new Set(known.map((pair) => pair.join(" ")))].sort();
}

function versionsOf(path: string, bytes: Buffer): Version[] {
  // Without the ids that some names begin with.
  const name = basename(path).replace(/^[\da-f-]{36}/, "session");
  const text = bytes.toString();
  if (name.endsWith(".db")) return Object.entries(versionsIn(path));
  if (name === "manifest.yml") return [["pmem", /schema_version: ["']?([\d.]+)/.exec(text)?.[1]]];
  if (name === "session.jsonl") return [[name, JSON.parse(text.split("\n")[0] ?? "").version]];
  if (!name.endsWith(".json")) return [];
  const { version, format } = JSON.parse(text);
  // A package's own version is text.
  return [[name, [version, format].find(Number.isInteger)]];
}
