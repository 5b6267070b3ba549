// Programs and Python libraries, installed under `target/real` the first time that they are needed.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../e2e/support/computer.ts";

export const FOLDER = join(REPOSITORY, "target/real");

/** Needs `micromamba`, and the network unless it has run before. Gives the folder of its programs. */
export function environment(name: string, programs: string[], libraries: string[]): string {
  const prefix = join(FOLDER, name);
  unlessDone(`${name}.installed`, [programs, libraries], () => {
    rmSync(prefix, { recursive: true, force: true });
    const create = ["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"];
    const python = libraries.length > 0 ? ["python=3.12", "pip"] : [];
    run("micromamba", ...create, "-p", prefix, ...python, ...programs);
    if (libraries.length === 0) return;
    run(join(prefix, "bin/python"), "-m", "pip", "install", "--quiet", ...libraries);
  });
  return join(prefix, "bin");
}

export function unlessDone(name: string, inputs: unknown, work: () => void): void {
  const [stamp, wanted] = [join(FOLDER, name), JSON.stringify(inputs)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  work();
  writeFileSync(stamp, wanted);
}

export function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ["ignore", 2, 2] });
}
