// The two command lines that work on stored data. Each call must succeed.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import type { Computer } from "../e2e/support/computer.ts";
import { type Env, outcomeOf } from "../e2e/support/processes.ts";
import type { School } from "../e2e/support/school.ts";

export async function worksSquare(school: School, args: string[], env?: Env): Promise<void> {
  const { computer, dataDir } = school;
  const program = computer.program("works-square");
  const { code, stderr } = await outcomeOf(
    computer.start(program, [...args, "--data-dir", dataDir], env),
  );
  assert.equal(code, 0, stderr);
}

/** Gives what it prints. */
export function memory(computer: Computer, project: string, ...args: string[]): Promise<string> {
  const program = join(dirname(computer.program("makelore-cli")), "makelore-memory");
  return computer.run(program, "--root", project, ...args);
}
