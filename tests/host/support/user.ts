// One user's computer, with the model services they use and the command line.

import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import {
  type ModelDouble,
  type ModelDoubleOptions,
  startModelDouble,
} from "../../doubles/model/index.ts";
import { builtProgram, Computer } from "../../e2e/support/computer.ts";
import type { Env, Program } from "../../e2e/support/processes.ts";

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export class User {
  readonly computer = new Computer();
  readonly #models: ModelDouble[] = [];

  async startModel(options?: ModelDoubleOptions): Promise<ModelDouble> {
    const model = await startModelDouble(options);
    this.#models.push(model);
    return model;
  }

  /** Creates it in the home folder. */
  folder(name: string): string {
    const path = join(this.computer.home, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Starts `makelore-cli` with no terminal. */
  start(args: string[], env?: Env): Program {
    return this.computer.start(builtProgram("makelore-cli"), args, env);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.computer.dispose();
    await Promise.all(this.#models.map((model) => model.close()));
  }
}

/** Call it as soon as the program has been started. */
export async function outcomeOf({ child }: Program): Promise<Outcome> {
  const said = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (text: string) => {
      said[stream] += text;
    });
  }
  const [code] = await once(child, "close");
  return { code, ...said };
}
