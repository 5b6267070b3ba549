// One request that a test answers itself, usually with the server's reply after changing it.

import { once } from "node:events";
import {
  get,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { buffer } from "node:stream/consumers";

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export class Exchange {
  readonly url: string;
  readonly #target: string;
  readonly #headers: IncomingHttpHeaders;
  readonly #response: ServerResponse;

  constructor(target: string, request: IncomingMessage, response: ServerResponse) {
    this.url = request.url ?? "/";
    this.#target = target;
    this.#headers = request.headers;
    this.#response = response;
  }

  /** The server's whole reply. A null `range` takes that header away. */
  async ask(changes: { url?: string; range?: string | null } = {}): Promise<Reply> {
    const { range: asked, ...others } = this.#headers;
    const { url = this.url, range = asked } = changes;
    const headers = range ? { ...others, range } : others;
    const [reply] = await once(get(this.#target + url, { headers, agent: false }), "response");
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }

  async pass(): Promise<void> {
    this.send(await this.ask());
  }

  /** The connection closes after it, which ends the body where `length` is null or too large. */
  send({ status, headers, body }: Reply, length: number | null = body.length): void {
    const { "content-length": _length, "transfer-encoding": _chunks, ...others } = headers;
    this.#response.removeHeader("transfer-encoding");
    this.#response.writeHead(status, {
      ...others,
      ...(length !== null && { "content-length": length }),
      connection: "close",
    });
    this.#response.end(body.subarray(0, length ?? body.length));
  }

  /** Sends the body's first `count` bytes, and gives a way to send the rest. */
  hold({ status, headers, body }: Reply, count: number): () => void {
    this.#response.writeHead(status, headers).write(body.subarray(0, count));
    return () => this.#response.end(body.subarray(count));
  }

  /** Closes the connection after the body's first `count` bytes. */
  cut(reply: Reply, count: number): void {
    this.send({ ...reply, body: reply.body.subarray(0, count) }, reply.body.length);
  }

  drop(): void {
    this.#response.destroy();
  }

  answer(status: number, headers: IncomingHttpHeaders = {}, text = ""): void {
    this.send({ status, headers, body: Buffer.from(text) });
  }
}
