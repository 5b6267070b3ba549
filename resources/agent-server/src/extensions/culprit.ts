// Keeps in a file the id of the package whose code is running. A process that has died or frozen
// can tell nobody, so the host reads there which package to set aside.

import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { openSync, writeSync } from "node:fs";

const NOBODY = "";

const owners = new AsyncLocalStorage<string>();
const path = process.env.MAKELORE_CULPRIT_FILE;
const file = path ? openSync(path, "w") : undefined;
/** Who was running when each of the callbacks now on the stack was entered. */
const interrupted: string[] = [];
let running = NOBODY;
let width = 0;

createHook({
  // Without it, Node reports no promise to the other two.
  init: () => {},
  before: () => enter(owners.getStore() ?? NOBODY),
  after: leave,
}).enable();

/** Whatever `work` starts belongs to the package too, such as a timer. */
export function runAs<T>(id: string, work: () => T): T {
  enter(id);
  try {
    return owners.run(id, work);
  } finally {
    leave();
  }
}

/** For what we do at a package's request. */
export function runAsOurs<T>(work: () => T): T {
  return runAs(NOBODY, work);
}

function enter(id: string): void {
  interrupted.push(running);
  record(id);
}

function leave(): void {
  record(interrupted.pop() ?? NOBODY);
}

function record(id: string): void {
  if (id === running || file === undefined) return;
  running = id;
  // One write covers the longest id so far, so the file is never half true.
  width = Math.max(width, Buffer.byteLength(id));
  const bytes = Buffer.alloc(width, " ");
  bytes.write(id);
  try {
    writeSync(file, bytes, 0, width, 0);
  } catch {
    // An exception in a hook ends the process, which a full disk should not.
  }
}
