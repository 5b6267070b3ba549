// Runs every benchmark, or those named, against the programs in MAKELORE_BIN. A miss fails it.

import { join } from "node:path";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { conversations } from "./code/conversations.ts";
import { firstRequest, warmSend } from "./code/requests.ts";
import { streamBytes } from "./code/stream-bytes.ts";
import { turnOverhead } from "./code/turn-overhead.ts";
import { download } from "./download.ts";
import { memory } from "./memory.ts";
import { isMet, type Measure, merge, tableOf } from "./report.ts";
import { robot } from "./robot.ts";
import { server } from "./server/index.ts";
import { idleCpu } from "./window/idle-cpu.ts";
import { idleMemory, start } from "./window/launch.ts";
import { openHistory } from "./window/open-history.ts";
import { typing } from "./window/typing.ts";

const BENCHMARKS: Record<string, () => Promise<Measure[]>> = {
  start,
  "idle-memory": idleMemory,
  "idle-cpu": idleCpu,
  "first-request": firstRequest,
  "warm-send": warmSend,
  conversations,
  "stream-bytes": streamBytes,
  typing,
  "open-history": openHistory,
  "turn-overhead": turnOverhead,
  robot,
  download,
  memory,
  server,
};

const [wanted, names] = [process.argv.slice(2), Object.keys(BENCHMARKS)];
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Try: ${names.join(", ")}.`);
  process.exit(2);
}

for (const [name, run] of Object.entries(BENCHMARKS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`== ${name}`);
  try {
    const measures = await run();
    console.log(`${tableOf(measures)}\n`);
    merge(join(REPOSITORY, "target/bench.json"), name, measures);
    if (measures.some((measure) => isMet(measure) === false)) process.exitCode = 1;
  } catch (error) {
    // The others take too long to lose, and an earlier run's rows must not pass for this one's.
    console.error(error);
    merge(join(REPOSITORY, "target/bench.json"), name, []);
    process.exitCode = 1;
  }
}
