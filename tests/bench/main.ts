// Runs every benchmark, or the one named, against the programs in MAKELORE_BIN. A miss fails it.

import { join } from "node:path";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { download } from "./download.ts";
import { memory } from "./memory.ts";
import { isMet, type Measure, merge, tableOf } from "./report.ts";
import { robot } from "./robot.ts";
import { server } from "./server/index.ts";

const BENCHMARKS: Record<string, () => Promise<Measure[]>> = { download, memory, robot, server };

const wanted = process.argv[2];
const chosen = Object.entries(BENCHMARKS).filter(([name]) => !wanted || name === wanted);
if (chosen.length === 0) {
  console.error(`There is no benchmark "${wanted}". Try: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

for (const [name, run] of chosen) {
  const measures = await run();
  console.log(`\n${tableOf(measures)}\n`);
  merge(join(REPOSITORY, "target/bench.json"), name, measures);
  if (measures.some((measure) => isMet(measure) === false)) process.exitCode = 1;
}
