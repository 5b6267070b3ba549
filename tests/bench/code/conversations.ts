// The memory that conversations take while each is in the middle of an answer.

import { setTimeout } from "node:timers/promises";
import type { ModelDouble } from "../../doubles/model/index.ts";
import type { Computer } from "../../e2e/support/computer.ts";
import type { Program } from "../../e2e/support/processes.ts";
import { App } from "../../host/support/app.ts";
import type { Agent } from "../peers/agent.ts";
import { opencode } from "../peers/opencode.ts";
import { pi } from "../peers/pi.ts";
import { pssMib } from "../pss.ts";
import type { Measure } from "../report.ts";
import { against, headline, interleave, measure, scaled, type Turn } from "../rounds.ts";

const PROMPT = "做一个点名器";
const HALF_AN_ANSWER = "先把名单读进来，再随机挑一个。\n\n".repeat(60);
/** Long enough for a runtime to collect what starting left behind. */
const SETTLING_MS = 3000;

type Side = (app: App, model: ModelDouble, count: number) => Promise<Program[]>;

const makelore: Side = async (app, model, count) => {
  await app.open();
  const first = await app.chat({ model });
  await first.send(PROMPT);
  for (let opened = 1; opened < count; opened++) await (await first.sibling()).send(PROMPT);
  return [app.host];
};

const peer =
  (agentOn: (computer: Computer, baseUrl: string) => Agent): Side =>
  (app, model, count) =>
    agentOn(app.computer, model.baseUrl).converse(app.folder("项目"), PROMPT, count);

async function memoryOf(side: Side, count: number): Promise<number> {
  await using app = new App();
  const model = await app.startModel();
  model.script([{ steps: [{ text: HALF_AN_ANSWER, chunk: 8 }, { gate: "never" }], repeats: true }]);
  const programs = await side(app, model, count);
  await model.sent(() => true, count);
  await setTimeout(SETTLING_MS);
  return programs.reduce((sum, program) => sum + pssMib(program), 0);
}

export async function conversations(): Promise<Measure[]> {
  const measures: Measure[] = [];
  for (const count of [10, 1, 50]) {
    console.error(`conversations: ${count}`);
    const [byPi, byOpencode] = [
      measure(`${count}, pi --mode rpc for each (MiB)`),
      measure(`${count}, opencode serve (MiB)`),
    ];
    const name = `${count}, host and agent server (MiB)`;
    const target = { of: "median", peer: byPi } as const;
    const ours = count === 10 ? headline(name, { ...target, limit: 0.25 }) : measure(name, target);
    const turns: Turn[] = [
      [ours, () => memoryOf(makelore, count)],
      [byPi, () => memoryOf(peer(pi), count)],
      [byOpencode, () => memoryOf(peer(opencode), count)],
    ];
    measures.push(
      ...(await interleave(scaled(3), turns)),
      against(ours, byOpencode, `opencode, ${count} (MiB)`),
    );
  }
  return measures;
}
