// Pi's own command line, of the version that the agent server embeds, on the same Node.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { type Computer, REPOSITORY } from "../../e2e/support/computer.ts";
import type { Program } from "../../e2e/support/processes.ts";
import { API_KEY, MODEL_ID } from "../../host/support/replies.ts";
import type { Agent } from "./agent.ts";

const PACKAGE = join(
  REPOSITORY,
  "resources/agent-server/node_modules/@earendil-works/pi-coding-agent",
);

export function pi(computer: Computer, baseUrl: string): Agent {
  const settings = join(computer.home, "pi");
  const double = {
    baseUrl,
    api: "openai-completions",
    apiKey: API_KEY,
    models: [{ id: MODEL_ID }],
  };
  mkdirSync(settings, { recursive: true });
  writeFileSync(join(settings, "models.json"), JSON.stringify({ providers: { double } }));
  const start = (folder: string, ...args: string[]): Program =>
    computer.start(
      process.execPath,
      [join(PACKAGE, "dist/bundle/cli.js"), "--provider", "double", "--model", MODEL_ID, ...args],
      { PI_OFFLINE: "1", PI_CODING_AGENT_DIR: settings },
      folder,
    );
  return {
    name: "Pi",
    run: (folder, prompt) => start(folder, "-p", prompt),
    async converse(folder, message, count) {
      const programs: Program[] = [];
      for (let started = 0; started < count; started++) {
        const program = start(folder, "--mode", "rpc");
        programs.push(program);
        program.child.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
        const output = expect.poll(() => program.output, { timeout: 60_000, intervals: [20] });
        await program.whileRunning(output.toContain("agent_start"));
      }
      return programs;
    },
  };
}
