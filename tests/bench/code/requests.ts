// How long a message takes to reach the model: from a cold command line, and in an open conversation.

import assert from "node:assert/strict";
import { lastUserText, type ModelDouble } from "../../doubles/model/index.ts";
import { outcomeOf } from "../../e2e/support/processes.ts";
import { App } from "../../host/support/app.ts";
import type { Chat } from "../../host/support/chat.ts";
import { lengthen } from "../../host/support/history.ts";
import { API_KEY, MODEL_ID, say } from "../../host/support/replies.ts";
import { addDashScope, gatewayChat } from "../../host/support/services.ts";
import { User } from "../../host/support/user.ts";
import type { Agent } from "../peers/agent.ts";
import { opencode } from "../peers/opencode.ts";
import { pi } from "../peers/pi.ts";
import type { Measure } from "../report.ts";
import { against, headline, interleave, measure, scaled, timed } from "../rounds.ts";

const ANSWER = "做好了。";
const LIMIT_MS = 30;

const arrival = (model: ModelDouble, text: string): Promise<unknown> =>
  model.sent((body) => lastUserText(body).includes(text), 1);

export async function firstRequest(): Promise<Measure[]> {
  await using user = new User();
  const model = await user.startModel();
  model.script([{ ...say(ANSWER), repeats: true }]);
  const flags = ["--base-url", model.baseUrl, "--model", MODEL_ID];
  const makelore: Agent["run"] = (folder, prompt) =>
    user.start(["run", "--project", folder, ...flags, prompt], { MAKELORE_API_KEY: API_KEY });

  let runs = 0;
  const by = (run: Agent["run"]) => async (): Promise<number> => {
    const prompt = `做第${++runs}个网页`;
    const folder = user.folder(prompt);
    const startedAt = performance.now();
    const program = run(folder, prompt);
    // Both peers read a pipe to its end before they begin.
    program.child.stdin.end();
    const outcome = outcomeOf(program);
    await program.whileRunning(arrival(model, prompt));
    const ms = performance.now() - startedAt;
    const { code, stdout, stderr } = await outcome;
    assert.deepEqual([code, stdout.trim()], [0, ANSWER], stderr);
    return ms;
  };
  const [byUs, byPi, byOpencode] = [
    by(makelore),
    by(pi(user.computer, model.baseUrl).run),
    by(opencode(user.computer, model.baseUrl).run),
  ];
  // Each fills its caches once, as after an installation.
  const firstEver = { name: "makelore-cli run, the first time ever (ms)", samples: [await byUs()] };
  await byPi();
  await byOpencode();

  const [peer, other] = [measure("pi -p (ms)"), measure("opencode run (ms)")];
  const ours = headline("makelore-cli run (ms)", { of: "median", limit: 1, peer });
  const measures = await interleave(scaled(15), [
    [ours, byUs],
    [peer, byPi],
    [other, byOpencode],
  ]);
  return [...measures, against(ours, other, "opencode (ms)"), firstEver];
}

export async function warmSend(): Promise<Measure[]> {
  await using app = new App();
  await app.open();
  const { vendor } = await addDashScope(app);
  const skills = await app.bridge.call("skills.list", null);
  const options = { skillIds: skills.map(({ id }) => id) };

  const after = async (messages: number, opening: Promise<Chat>) => {
    const chat = await opening;
    await chat.turn("开始", say(ANSWER));
    lengthen(chat.historyFile, messages / 2 - 2);
    await chat.turn("继续", say(ANSWER));
    return async (round: number): Promise<number> => {
      const text = `改第${round}处`;
      const turn = Promise.withResolvers<string[]>();
      const ms = await timed(() => {
        turn.resolve(chat.turn(text, say(ANSWER)));
        return arrival(chat.model, text);
      });
      assert.deepEqual(await turn.promise, [`text: ${ANSWER}`]);
      return ms;
    };
  };
  const target = { of: "median", limit: LIMIT_MS } as const;
  return await interleave(scaled(41), [
    [headline("after 100 messages (ms)", target), await after(100, app.chat(options))],
    [
      measure("through the embedded server's gateway (ms)", target),
      await after(100, gatewayChat(app, vendor, options)),
    ],
    [measure("after 2,000 messages (ms)", target), await after(2000, app.chat(options))],
  ]);
}
