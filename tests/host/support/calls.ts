// A turn seen as its tool calls: what the user was asked, and what came of each.

import assert from "node:assert/strict";
import { isFromSubagent, type Step, searchDialect, toolNames } from "../../doubles/model/index.ts";
import type { Request, TimelineNode } from "./bridge.ts";
import type { Chat, Choice } from "./chat.ts";
import { say, use } from "./replies.ts";

export type Call = TimelineNode & { kind: "tool" };
type Approval = Request & { kind: "approval" };

export interface Outcome {
  calls: Call[];
  asked: Approval[];
}

export function callsIn(nodes: TimelineNode[]): Call[] {
  return nodes.filter((node) => node.kind === "tool");
}

/** Gives `choice` to every question until the turn that began with the message `id` has ended. */
export async function seeThrough(
  chat: Chat,
  id: string,
  choice: Choice = "deny",
): Promise<Outcome> {
  const asked: Approval[] = [];
  for (;;) {
    const { nodes, state } = await chat.until(
      ({ nodes, state }) =>
        nodes.some((node) => node.id === id) && (state.request !== null || state.run === "idle"),
    );
    if (!state.request) {
      const turn = nodes.slice(nodes.findIndex((node) => node.id === id));
      assert.equal(turn.at(-1)?.text, "完", JSON.stringify(turn));
      return { calls: callsIn(turn), asked };
    }
    assert.ok(state.request.kind === "approval");
    asked.push(state.request);
    await chat.answer(state.request, choice);
  }
}

/** Starts a turn in which the model takes `steps` one after another. */
export function beginSteps(chat: Chat, ...steps: Step[]): Promise<string> {
  return chat.begin("动手", ...steps.map((step) => use(step)), say("完"));
}

export async function attempt(chat: Chat, steps: Step[], choice?: Choice): Promise<Outcome> {
  return seeThrough(chat, await beginSteps(chat, ...steps), choice);
}

/** The last of `steps`. Nothing may be asked, and those before it must succeed. */
export async function lastCall(chat: Chat, ...steps: Step[]): Promise<Call> {
  const { calls, asked } = await attempt(chat, steps);
  const last = calls.pop() ?? assert.fail("no tool was called");
  assert.deepEqual([asked, calls.filter(({ status }) => status !== "done")], [[], []]);
  return last;
}

/** What the last of `steps` gave. All must succeed. */
export async function resultOf(chat: Chat, ...steps: Step[]): Promise<string> {
  const { status, text } = await lastCall(chat, ...steps);
  assert.equal(status, "done", text);
  return text;
}

/** Why the last of `steps` failed or was refused, which it must have been. */
export async function failureOf(chat: Chat, ...steps: Step[]): Promise<string> {
  const { status, text, tool } = await lastCall(chat, ...steps);
  assert.ok(status === "failed" || tool.phase === "refused", text);
  assert.match(text, /\p{Script=Han}/u);
  return text;
}

/** How the permission mode meets `step`. A question is answered with no. */
export async function verdictOn(chat: Chat, step: Step): Promise<string> {
  const { calls, asked } = await attempt(chat, [step]);
  const [call = assert.fail("no tool was called")] = calls;
  if (call.tool.phase === "refused") return asked.length > 0 ? "asked" : "refused";
  return call.status === "done" && asked.length === 0 ? "allowed" : JSON.stringify(call);
}

/** The verdicts under plan, ask, edit and full. */
export async function verdictsOn(chat: Chat, step: Step): Promise<string> {
  const verdicts = [];
  for (const mode of ["plan", "ask", "edit", "full"] as const) {
    await chat.setPermission(mode);
    verdicts.push(await verdictOn(chat, step));
  }
  return verdicts.join(" ");
}

/** The tools that the agent is offered in a new turn. */
export async function toolsOf(chat: Chat): Promise<string[]> {
  await attempt(chat, []);
  const own = await chat.model.sent((body) => !isFromSubagent(body) && !searchDialect(body));
  return toolNames(own.at(-1));
}
