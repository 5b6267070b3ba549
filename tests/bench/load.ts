// How busy the server and the benchmark itself are, so that a miss can be laid at the right door.

import { readFileSync } from "node:fs";
import type { Program } from "../e2e/support/processes.ts";
import { pssMib } from "./pss.ts";
import type { Measure } from "./report.ts";

const BEAT_MS = 10;
/** The unit of CPU time in /proc, on every Linux that Node runs on. */
const TICK_MS = 10;

/** All the CPU time that a process has had, and if asked that of its children that have ended. */
export function cpuMs(pid: number | undefined, { withEndedChildren = false } = {}): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /, "")
    .split(" ");
  const ticks = fields.slice(11, withEndedChildren ? 15 : 13);
  return ticks.reduce((sum, part) => sum + Number(part) * TICK_MS, 0);
}

/** Samples for as long as `work` takes. Each CPU sample is one second. */
export async function loadDuring(server: Program, work: Promise<unknown>): Promise<Measure[]> {
  const serverMs = () => cpuMs(server.child.pid);
  const ownMs = () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  };
  const percent = (used: number, elapsed: number) => (100 * used) / elapsed;

  using timers = new DisposableStack();
  const sample = (everyMs: number, read: () => number, toSample: typeof percent) => {
    const samples: number[] = [];
    let last = { value: read(), at: performance.now() };
    const timer = setInterval(() => {
      const now = { value: read(), at: performance.now() };
      samples.push(toSample(now.value - last.value, now.at - last.at));
      last = now;
    }, everyMs);
    timers.defer(() => clearInterval(timer));
    return samples;
  };
  const lag = sample(
    BEAT_MS,
    () => performance.now(),
    (passed) => Math.max(0, passed - BEAT_MS),
  );
  const measures = [
    { name: "server's CPU (% of a core)", samples: sample(1000, serverMs, percent) },
    { name: "benchmark's own CPU (% of a core)", samples: sample(1000, ownMs, percent) },
    { name: "benchmark's own event-loop lag (ms)", samples: lag },
  ];
  await server.whileRunning(work);
  return [...measures, { name: "server's memory at the end (MB)", samples: [pssMib(server)] }];
}
