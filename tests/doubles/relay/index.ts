// A bad network in front of a server that the test started. Patterns match `METHOD /path?query`.

import {
  createServer,
  request as forward,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { Loopback } from "../loopback.ts";
import { Exchange } from "./exchange.ts";
import { carry, type Overseer } from "./stepwise.ts";

/** `unsent` never reaches the server. The others do, and lose all of its reply or all but the start. */
export type Mishap = "unsent" | "unanswered" | "truncated";

/** Answers in the server's place. `turn` counts the requests that it has been given, from 0. */
export type Meddler = (exchange: Exchange, turn: number) => unknown;

export async function startRelay(target: string): Promise<Relay> {
  const server = createServer({ keepAliveTimeout: 0 });
  const relay = new Relay(await Loopback.listen(server), target);
  server.on("request", (request, response) => relay.pass(request, response));
  return relay;
}

export class Relay {
  /** Decides each step of every exchange that begins while it is set. Nothing else then applies. */
  overseer: Overseer | undefined;
  readonly #door: Loopback;
  readonly #target: string;
  readonly #rules: { pattern: RegExp; mishap: Mishap; left: number }[] = [];
  readonly #meddlers: { pattern: RegExp; meddler: Meddler; turns: number }[] = [];
  readonly #interceptions: { pattern: RegExp; act: (body: Buffer) => unknown }[] = [];
  readonly #exchanges: { line: string; headers: IncomingHttpHeaders; response: ServerResponse }[] =
    [];

  constructor(door: Loopback, target: string) {
    this.#door = door;
    this.#target = target;
  }

  get address(): string {
    return this.#door.origin;
  }

  /** It befalls the next `times` such requests, or all until the returned function is called. */
  spoil(pattern: RegExp, mishap: Mishap, times = Number.POSITIVE_INFINITY): () => void {
    const rule = { pattern, mishap, left: times };
    this.#rules.push(rule);
    return () => {
      rule.left = 0;
    };
  }

  /** For requests with no body. The latest meddler that matches gets them. */
  meddle(pattern: RegExp, meddler: Meddler): void {
    this.#meddlers.unshift({ pattern, meddler, turns: 0 });
  }

  /** The next such request waits for `act`, which may change its body in place. */
  intercept(pattern: RegExp, act: (body: Buffer) => unknown): void {
    this.#interceptions.push({ pattern, act });
  }

  /** Breaks those that are being answered. */
  cut(pattern: RegExp): void {
    for (const { response } of this.#open(pattern)) response.destroy();
  }

  seen(pattern: RegExp): string[] {
    return this.#exchanges.map(({ line }) => line).filter((line) => pattern.test(line));
  }

  /** That header of each such request. */
  sent(pattern: RegExp, header: "authorization" | "range"): (string | undefined)[] {
    return this.#exchanges
      .filter(({ line }) => pattern.test(line))
      .map(({ headers }) => headers[header]);
  }

  /** Those whose reply has begun and not ended. */
  streaming(pattern: RegExp): string[] {
    return this.#open(pattern).flatMap(({ line, response }) => (response.headersSent ? line : []));
  }

  pass(request: IncomingMessage, response: ServerResponse): void {
    const { method, url, headers } = request;
    const line = `${method} ${url}`;
    this.#exchanges.push({ line, headers, response });
    if (this.overseer) {
      void carry(this.#target, request, response, this.overseer);
      return;
    }

    const rule = this.#rules.find(({ pattern, left }) => left > 0 && pattern.test(line));
    if (rule) rule.left--;
    const drop = () => response.destroy();
    if (rule?.mishap === "unsent") {
      drop();
      return;
    }

    const meddling = this.#meddlers.find(({ pattern }) => pattern.test(line));
    if (meddling) {
      meddling.meddler(new Exchange(this.#target, request, response), meddling.turns++);
      return;
    }

    const onward = forward(this.#target + url, { method, headers, agent: false }, (reply) => {
      if (rule?.mishap === "unanswered") return drop();
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      if (!rule) return pipeline(reply, response, () => {});
      reply.once("data", (bytes: Buffer) => response.write(bytes.subarray(0, 1), drop));
    });
    onward.on("error", drop);
    response.on("close", () => onward.destroy());
    const place = this.#interceptions.findIndex(({ pattern }) => pattern.test(line));
    const [interception] = place < 0 ? [] : this.#interceptions.splice(place, 1);
    if (!interception) {
      request.pipe(onward);
      return;
    }
    buffer(request).then(async (body) => {
      await interception.act(body);
      onward.end(body);
    }, drop);
  }

  close(): Promise<void> {
    return this.#door.close();
  }

  #open(pattern: RegExp) {
    return this.#exchanges.filter(({ line, response }) => !response.closed && pattern.test(line));
  }
}
