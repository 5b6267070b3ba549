// A program's memory: PSS over its process tree.

import { readFileSync } from "node:fs";
import type { Program } from "../e2e/support/processes.ts";

const EVERY_MS = 50;

export function pssMib(program: Program): number {
  const pids = [program.child.pid, ...program.descendants().map(({ pid }) => pid)];
  const pssKib = (pid?: number) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]);
  return pids.reduce((sum: number, pid) => sum + pssKib(pid), 0) / 1024;
}

/** The most that it is seen to hold, from now until `work` is done. */
export async function peakMibDuring(program: Program, work: Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  const timer = setInterval(() => samples.push(pssMib(program)), EVERY_MS);
  await program.whileRunning(work).finally(() => clearInterval(timer));
  return Math.max(...samples, pssMib(program));
}
