// A chat provider on loopback that says what a test scripts and records what it was sent.

import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { type ChatRequest, type Dialect, isFromSubagent, lastUserText } from "./dialect.ts";
import { openai } from "./openai.ts";
import { send, sendStreamed, sendWhole } from "./respond.ts";
import { responses, withMessages } from "./responses.ts";
import { type Reply, Script } from "./script.ts";
import { kimiCall, searchDialect, searchIn, searchRefusal } from "./search.ts";
import { toolRefusal } from "./tools.ts";

export {
  type ChatRequest,
  isFromSubagent,
  lastUserText,
  partsOf,
  systemPromptOf,
  textOf,
} from "./dialect.ts";
export { forTask, found, type Reply, type Step } from "./script.ts";
export { type SearchDialect, searchDialect } from "./search.ts";
export { toolNames } from "./tools.ts";

export interface ModelDoubleOptions {
  /** Accepted keys. Without this list no key is needed. */
  keys?: string[];
  /** Defaults to `["double-chat"]`. */
  models?: string[];
  /** Defaults to `/v1`. */
  basePath?: string;
  /** Refuses tool-call history that lacks `reasoning_content`, as DeepSeek does. */
  requireReasoningReplay?: boolean;
  /** Answers unknown paths with a web page instead of 404, as many gateways do. */
  homePage?: boolean;
}

export interface RecordedRequest {
  method: string;
  /** Without the query. */
  path: string;
  key: string | null;
  /** Null unless the body was JSON. */
  body: ChatRequest | null;
}

export interface Call extends RecordedRequest {
  headers: IncomingMessage["headers"];
  bytes: Buffer<ArrayBuffer>;
}

export async function startModelDouble(options: ModelDoubleOptions = {}): Promise<ModelDouble> {
  const double = new ModelDouble(options);
  await double.listening;
  return double;
}

export class ModelDouble {
  readonly #options: ModelDoubleOptions;
  readonly #models: string[];
  readonly #basePath: string;
  readonly #script = new Script();
  readonly #requests: RecordedRequest[] = [];
  readonly #events = new EventEmitter();
  #unfinished = 0;
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#handle(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else send(response, 400, openai.errorBody(400, `Malformed request: ${error}`));
    });
  });
  readonly listening = once(this.#server.listen(0, "127.0.0.1"), "listening");

  constructor(options: ModelDoubleOptions) {
    this.#options = options;
    this.#models = options.models ?? ["double-chat"];
    this.#basePath = (options.basePath ?? "/v1").replace(/\/$/, "");
  }

  /** `http://127.0.0.1:PORT` */
  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get baseUrl(): string {
    return this.origin + this.#basePath;
  }

  /** Queues replies. Each request consumes the first one that matches it. */
  script(replies: Reply[]): void {
    this.#script.append(replies);
  }

  release(gate: string): void {
    this.#script.release(gate);
  }

  /** Every request so far, control routes aside, once there are at least `count`. */
  async requests(count = 0): Promise<RecordedRequest[]> {
    while (this.#requests.length < count) await once(this.#events, "request");
    return [...this.#requests];
  }

  /** The bodies that satisfy `isWanted`, once there are at least `count`. */
  async sent(isWanted: (body: ChatRequest) => boolean, count = 0): Promise<ChatRequest[]> {
    for (;;) {
      const bodies = this.#requests.flatMap(({ body }) =>
        body?.messages && isWanted(body) ? body : [],
      );
      if (bodies.length >= count) return bodies;
      await once(this.#events, "request");
    }
  }

  /** Returns once `count` connections have closed before their answer was whole. */
  async unfinished(count = 1): Promise<void> {
    while (this.#unfinished < count) await once(this.#events, "unfinished");
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "/", "http://double");
    const method = request.method ?? "GET";
    const bytes = await buffer(request);
    const text = bytes.toString();
    if (url.pathname.startsWith("/__"))
      return this.#control(`${method} ${url.pathname}`, url, text, response);

    const { headers } = request;
    const { bearer, headerKey } = keysIn(headers);
    const recorded = {
      method,
      path: url.pathname,
      key: bearer ?? headerKey,
      body: parseBody(text),
    };
    response.on("close", () => {
      if (!response.writableEnded) this.#events.emit("unfinished", ++this.#unfinished);
    });
    this.#requests.push(recorded);
    this.#events.emit("request");
    await this.answer({ ...recorded, headers, bytes }, response);
  }

  protected async answer(call: Call, response: ServerResponse): Promise<void> {
    const { method, path, headers, body } = call;
    const { bearer, headerKey } = keysIn(headers);
    switch (`${method} ${path}`) {
      case `GET ${this.#basePath}/models`:
        if (!this.#admit(headerKey ? anthropic : openai, bearer ?? headerKey, response)) return;
        return send(response, 200, {
          object: "list",
          data: this.#models.map((id) => ({ id, object: "model" })),
        });
      case `POST ${this.#basePath}/chat/completions`:
        return this.#chat(openai, bearer, body, response);
      case `POST ${this.#basePath}/messages`:
        return this.#chat(anthropic, headerKey, body, response);
      case `POST ${this.#basePath}/responses`:
        return this.#chat(responses, bearer, withMessages(body), response);
      default:
        if (!this.#options.homePage) return send(response, 404, "404 page not found");
        response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
        response.end("<!doctype html><title>Model double</title><h1>Welcome</h1>");
    }
  }

  async #control(route: string, url: URL, text: string, response: ServerResponse): Promise<void> {
    const gate = /^POST \/__release\/(.+)$/.exec(route)?.[1];
    if (gate) this.release(decodeURIComponent(gate));
    else if (route === "POST /__script") this.script(JSON.parse(text));
    else if (route === "GET /__requests")
      return send(response, 200, await this.requests(Number(url.searchParams.get("count"))));
    else return send(response, 404, `No control route ${route}`);
    send(response, 200, {});
  }

  #admit(dialect: Dialect, key: string | null, response: ServerResponse): boolean {
    const { keys } = this.#options;
    if (!keys || (key !== null && keys.includes(key))) return true;
    // Some providers echo the key, so clients must not pass this text on as it is.
    send(response, 401, dialect.errorBody(401, `Incorrect API key provided: ${key ?? "(none)"}`));
    return false;
  }

  async #chat(
    dialect: Dialect,
    key: string | null,
    body: ChatRequest | null,
    response: ServerResponse,
  ): Promise<void> {
    const refuse = (status: number, message: string): void =>
      send(response, status, dialect.errorBody(status, message));
    if (!this.#admit(dialect, key, response)) return;
    if (!Array.isArray(body?.messages) || body.messages.length === 0)
      return refuse(400, "`messages` is required.");
    if (!this.#models.includes(body.model))
      return refuse(404, `The model \`${body.model}\` does not exist.`);
    const refusal =
      dialect.refusal(body, this.#options.requireReasoningReplay ?? false) ??
      toolRefusal(body) ??
      searchRefusal(body);
    if (refusal) return refuse(400, refusal);

    const reply =
      kimiCall(body) ??
      this.#script.take({
        lastUserText: lastUserText(body),
        isSearch: searchDialect(body) !== undefined,
        isFromSubagent: isFromSubagent(body),
      });
    if (!reply) return refuse(400, "The model double's script ran out.");
    if (reply.error) return send(response, reply.error.status, reply.error.body);
    const answer = {
      model: body.model,
      usage: reply.usage ?? { input: 100, output: 20 },
      finish: reply.finish,
      search: searchIn(body, reply),
    };
    await (body.stream ? sendStreamed : sendWhole)(
      response,
      dialect,
      answer,
      this.#script.play(reply.steps ?? []),
    );
  }
}

function keysIn(headers: Call["headers"]) {
  return {
    bearer: headers.authorization?.replace(/^Bearer /, "") ?? null,
    headerKey: headers["x-api-key"]?.toString() ?? null,
  };
}

function parseBody(text: string): ChatRequest | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
