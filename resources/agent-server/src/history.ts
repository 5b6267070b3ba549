// Keeps a Pi session in its history file. Pi's own storage trusts the file; ours lies in a
// project that may come from anyone, so Pi works in memory and this module does the I/O.

import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type SessionEntry, SessionManager } from "@earendil-works/pi-coding-agent";
import { parseHistory, toStored } from "./history-entries.ts";
import { toLine } from "./jsonl.ts";

const LINE_FEED = 0x0a;

/** `onStored` gets each message and compaction as soon as it is in the file. */
export async function openHistory(
  path: string,
  cwd: string,
  onStored: (entry: SessionEntry) => void,
): Promise<SessionManager> {
  const { id, entries } = parseHistory(isPlainFile(path) ? await readFile(path, "utf8") : "");
  const manager = SessionManager.inMemory(cwd, { id }, entries);
  const header = toLine({ ...manager.getHeader() });
  let hasSpoken = false;
  let held = "";

  // Pi calls this for every new entry, and takes the entry back if it throws.
  manager._persist = (appended) => {
    const entry = toStored(appended);
    const isShown = entry.type === "message" || entry.type === "compaction";
    // Pi notes its settings on opening, which alone should neither create nor change a file.
    if (!hasSpoken && !isShown) {
      held += toLine(entry);
      return;
    }
    // Only its own folder: a project that has been deleted is not brought back.
    if (!hasSpoken && !existsSync(dirname(path))) mkdirSync(dirname(path));
    append(path, header, held + toLine(entry));
    hasSpoken = true;
    held = "";
    if (isShown) onStored(entry);
  };
  return manager;
}

/** False when nothing is there. A link would lead our writes out of the project. */
function isPlainFile(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`The history is not a regular file: ${path}`);
  return stats !== undefined;
}

function append(path: string, header: string, lines: string): void {
  const file = openSync(path, isPlainFile(path) ? "a+" : "ax+");
  try {
    const { size } = fstatSync(file);
    appendFileSync(file, (size === 0 ? header : endOfTornLine(file, size)) + lines);
  } finally {
    closeSync(file);
  }
}

function endOfTornLine(file: number, size: number): string {
  const last = Buffer.alloc(1);
  readSync(file, last, 0, 1, size - 1);
  return last[0] === LINE_FEED ? "" : "\n";
}
