// The files that a later build has to open.

import { relative } from "node:path";
import { filesIn } from "../e2e/support/computer.ts";

/** Logs, caches, memory's index, and what Chromium keeps for itself. */
const DISPOSABLE = /(^|\/)(logs|cache|browser|\.cache|\.config|\.pki)\/|\.local\/(index-|share\/)/;

export function keptIn(folder: string): [path: string, content: Buffer][] {
  return [...filesIn(folder)].filter(([path]) => !DISPOSABLE.test(relative(folder, path)));
}
