// What the benchmarks ask of another coding agent.

import type { Program } from "../../e2e/support/processes.ts";

export interface Agent {
  name: string;
  /** Starts one turn from the command line. */
  run(folder: string, prompt: string): Program;
  /** Returns once `count` conversations have each been sent `prompt`, with the programs that hold them. */
  converse(folder: string, prompt: string, count: number): Promise<Program[]>;
}
