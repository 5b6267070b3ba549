// What a test tells the model double to say, and the order it is said in.

import { setTimeout as delay } from "node:timers/promises";

interface Pacing {
  /** Characters per delta. By default the whole text is one delta. */
  chunk?: number;
  /** Pause before each delta. */
  delayMs?: number;
  /** Deltas a second, kept to however late a timer is. */
  perSecond?: number;
}

export type Step =
  | ({ text: string } & Pacing)
  | ({ reasoning: string } & Pacing)
  | { tool: string; args: object }
  /** Holds the answer until the gate is released, which may already have happened. */
  | { gate: string }
  /** Drops the connection. */
  | { cut: true };

export interface Usage {
  input: number;
  output: number;
}

export interface Source {
  title: string;
  url: string;
}

export interface Reply {
  /** Only answers a request whose last user message contains this. A sub-agent needs it. */
  when?: string;
  /** Makes it the answer to a web search, and to nothing else. */
  sources?: Source[];
  steps?: Step[];
  /** Answers every request that it matches, and is never used up. */
  repeats?: boolean;
  usage?: Usage;
  /** The finish reason, in the words of the API that is asked. */
  finish?: string;
  error?: { status: number; body: string | object };
}

/** What a request is, as far as the choice of its reply goes. */
export interface Asking {
  lastUserText: string;
  isSearch: boolean;
  isFromSubagent: boolean;
}

/** The replies of the sub-agent whose task contains `task`, whenever it comes to ask. */
export function forTask(task: string, ...replies: Reply[]): Reply[] {
  return replies.map((reply) => ({ ...reply, when: task }));
}

/** The answer to a web search. */
export function found(text: string, ...sources: Source[]): Reply {
  return { steps: [{ text }], sources };
}

/** A piece of an answer, before an API gives it its wire format. */
export type Piece =
  | { kind: "text" | "reasoning"; text: string }
  | { kind: "tool"; id: string; name: string }
  | { kind: "arguments"; text: string }
  | { kind: "cut" };

const ARGUMENT_CHUNK = 24;

export class Script {
  readonly #replies: Reply[] = [];
  readonly #gates = new Map<string, PromiseWithResolvers<void>>();

  append(replies: Reply[]): void {
    this.#replies.push(...replies);
  }

  take({ lastUserText, isSearch, isFromSubagent }: Asking): Reply | undefined {
    const index = this.#replies.findIndex(
      ({ when, sources }) =>
        isSearch === (sources !== undefined) &&
        (when === undefined ? !isFromSubagent : lastUserText.includes(when)),
    );
    const reply = this.#replies[index];
    if (reply && !reply.repeats) this.#replies.splice(index, 1);
    return reply;
  }

  release(gate: string): void {
    this.#gate(gate).resolve();
  }

  async *play(steps: Step[]): AsyncGenerator<Piece> {
    for (const step of steps) {
      if ("gate" in step) {
        await this.#gate(step.gate).promise;
      } else if ("cut" in step) {
        yield { kind: "cut" };
      } else if ("tool" in step) {
        // Random, so that ids stay unique in a history that outlives this double.
        yield {
          kind: "tool",
          id: `call_${crypto.randomUUID().slice(0, 8)}`,
          name: step.tool,
        };
        for (const text of split(JSON.stringify(step.args), ARGUMENT_CHUNK)) {
          yield { kind: "arguments", text };
        }
      } else {
        const kind = "text" in step ? "text" : "reasoning";
        let due = performance.now();
        for (const text of split("text" in step ? step.text : step.reasoning, step.chunk)) {
          if (step.delayMs) await delay(step.delayMs);
          if (step.perSecond) {
            due += 1000 / step.perSecond;
            if (due > performance.now()) await delay(due - performance.now());
          }
          yield { kind, text };
        }
      }
    }
  }

  #gate(name: string): PromiseWithResolvers<void> {
    const gate = this.#gates.get(name) ?? Promise.withResolvers<void>();
    this.#gates.set(name, gate);
    return gate;
  }
}

/** Splits by code point: no provider cuts a surrogate pair in half. */
function* split(text: string, size?: number): Generator<string> {
  if (!size) {
    yield text;
    return;
  }
  const characters = [...text];
  for (let start = 0; start < characters.length; start += size) {
    yield characters.slice(start, start + size).join("");
  }
}
