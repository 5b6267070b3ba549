// Streamed chat calls of the size that Pi sends, over connections that are kept alive.

import { Agent, request } from "node:http";
import { MODEL, PIECE } from "./vendor.ts";

const LONGEST_SILENCE_MS = 60_000;

/** About 20 KB: a system prompt, a dozen tools and a few turns. */
const CONVERSATION = JSON.stringify({
  model: MODEL,
  stream: true,
  messages: [
    { role: "system", content: "你是学生的编程伙伴，先读懂项目，再动手修改。\n".repeat(100) },
    ...Array.from({ length: 8 }, (_, turn) => ({
      role: turn % 2 ? "user" : "assistant",
      content: 'if (head.x < 0) return end("撞墙了");\n'.repeat(16),
    })),
  ],
  tools: Array.from({ length: 12 }, (_, number) => ({
    type: "function",
    function: {
      name: `tool_${number}`,
      description: "Reads or changes a file of the project. ".repeat(8),
      parameters: {
        type: "object",
        properties: Object.fromEntries(
          ["path", "old_text", "new_text"].map((name) => [
            name,
            { type: "string", description: "As it is in the project." },
          ]),
        ),
      },
    },
  })),
});
const ALL_BUT_THE_LIMIT = Buffer.from(CONVERSATION.slice(1));

export interface Call {
  sentAt: number;
  /** When each piece came. */
  times: number[];
}

/** Infinite if nothing came. */
export const firstTokenMs = ({ sentAt, times }: Call) =>
  (times[0] ?? Number.POSITIVE_INFINITY) - sentAt;

export class Client {
  calls = 0;
  /** One for each call that did not bring its whole answer. */
  readonly failures: string[] = [];
  readonly #url: URL;
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY });

  constructor(baseUrl: string) {
    this.#url = new URL(`${baseUrl}/chat/completions`);
  }

  async call(token: string, pieces: number): Promise<Call> {
    this.calls++;
    const call: Call = { sentAt: performance.now(), times: [] };
    const failure = await this.#stream(token, pieces, call.times).catch(String);
    if (failure) this.failures.push(failure);
    return call;
  }

  #stream(token: string, pieces: number, times: number[]): Promise<string | undefined> {
    const body = Buffer.concat([Buffer.from(`{"max_tokens":${pieces},`), ALL_BUT_THE_LIMIT]);
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const options = { method: "POST", headers, agent: this.#agent, timeout: LONGEST_SILENCE_MS };
    return new Promise((resolve, reject) => {
      const sending = request(this.#url, options, (response) => {
        let [unfinished, last] = ["", ""];
        response.setEncoding("utf8").on("data", (text: string) => {
          const events = (unfinished + text).split("\n\n");
          unfinished = events.pop() ?? "";
          last = events.at(-1) ?? last;
          for (const event of events) if (event.includes(PIECE)) times.push(performance.now());
        });
        response.on("error", reject).on("end", () => {
          const isWhole = times.length === pieces && last === "data: [DONE]";
          resolve(isWhole ? undefined : `${response.statusCode} ${last}${unfinished}`);
        });
      });
      sending.on("timeout", () => sending.destroy(new Error("silence")));
      sending.on("error", reject).end(body);
    });
  }

  [Symbol.dispose](): void {
    this.#agent.destroy();
  }
}
