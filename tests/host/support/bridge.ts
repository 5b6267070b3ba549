// A typed client for the bridge that `makelore-cli serve` carries over HTTP.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import type {
  Commands,
  Downloads,
  HostError,
  Streams,
  Uploads,
} from "../../../ui/src/host/bindings.ts";

export type * from "../../../ui/src/host/bindings.ts";

type Frame<Event> = { event: Event } | { end: HostError | null };

class Refusal extends Error {
  readonly error: HostError;

  constructor(source: string, error: HostError) {
    super(`${source}: ${JSON.stringify(error)}`);
    this.error = error;
  }
}

/** The error that `call` is refused with. */
export async function refusalOf(call: Promise<unknown>): Promise<HostError> {
  const outcome = await call.catch((error: unknown) => error);
  assert.ok(outcome instanceof Refusal, `expected a refusal, not ${JSON.stringify(outcome)}`);
  return outcome.error;
}

export async function codeOf(call: Promise<unknown>): Promise<HostError["code"]> {
  return (await refusalOf(call)).code;
}

/** One subscription, and all that it has delivered. */
export class Feed<Event> {
  readonly events: Event[] = [];
  readonly #changes = new EventEmitter();
  #end: HostError | null | undefined;

  receive(frame: Frame<Event>): void {
    if ("event" in frame) this.events.push(frame.event);
    else if (this.#end === undefined) this.#end = frame.end;
    this.#changes.emit("change");
  }

  /** The latest event, once it satisfies `isWanted`. Fails if the stream ends first. */
  async until(isWanted: (event: Event) => boolean = () => true): Promise<Event> {
    for (;;) {
      const latest = this.events.at(-1);
      if (latest !== undefined && isWanted(latest)) return latest;
      if (this.#end) throw new Refusal("the stream ended", this.#end);
      assert.notEqual(this.#end, null, "the stream ended");
      await once(this.#changes, "change");
    }
  }

  /** The last event of a stream that ends by itself. Fails if it ends with an error. */
  async last(): Promise<Event | undefined> {
    const error = await this.ended();
    if (error) throw new Refusal("the stream ended", error);
    return this.events.at(-1);
  }

  async ended(): Promise<HostError | null> {
    while (this.#end === undefined) await once(this.#changes, "change");
    return this.#end;
  }
}

export class Bridge {
  readonly origin: string;
  readonly token: string;
  readonly #socket: WebSocket;
  readonly #feeds: Feed<unknown>[] = [];

  /** `url` is the line that `serve` prints. */
  static async connect(url: string): Promise<Bridge> {
    const bridge = new Bridge(new URL(url));
    await once(bridge.#socket, "open");
    return bridge;
  }

  private constructor(url: URL) {
    this.origin = url.origin;
    this.token = url.searchParams.get("token") ?? "";
    this.#socket = new WebSocket(`ws://${url.host}/bridge/streams`, ["makelore", this.token]);
    this.#socket.onmessage = ({ data }) => {
      const { id, frame } = JSON.parse(data);
      this.#feeds[id]?.receive(frame);
    };
    this.#socket.onclose = () => {
      for (const feed of this.#feeds) feed.receive({ end: null });
    };
  }

  async call<Name extends keyof Commands>(
    name: Name,
    params: Commands[Name]["params"],
  ): Promise<Commands[Name]["result"]> {
    return (await this.#post(`call/${name}`, JSON.stringify(params))).json();
  }

  async upload<Name extends keyof Uploads>(
    name: Name,
    params: Uploads[Name]["params"],
    bytes: Uint8Array,
  ): Promise<Uploads[Name]["result"]> {
    const headers = { "x-params": encodeURIComponent(JSON.stringify(params)) };
    return (await this.#post(`upload/${name}`, new Uint8Array(bytes), headers)).json();
  }

  async download<Name extends keyof Downloads>(
    name: Name,
    params: Downloads[Name]["params"],
  ): Promise<Buffer> {
    const response = await this.#post(`download/${name}`, JSON.stringify(params));
    return Buffer.from(await response.arrayBuffer());
  }

  async #post(
    route: string,
    body: BodyInit,
    headers: Record<string, string> = { "content-type": "application/json" },
  ): Promise<Response> {
    const response = await fetch(`${this.origin}/bridge/${route}`, {
      method: "POST",
      headers: { authorization: `Bearer ${this.token}`, ...headers },
      body,
    });
    if (!response.ok) throw new Refusal(route, await response.json());
    return response;
  }

  subscribe<Name extends keyof Streams>(
    name: Name,
    params: Streams[Name]["params"],
  ): Feed<Streams[Name]["event"]> {
    const feed = new Feed<Streams[Name]["event"]>();
    const id = this.#feeds.push(feed) - 1;
    this.#socket.send(JSON.stringify({ type: "subscribe", id, name, params }));
    return feed;
  }

  unsubscribe(feed: Feed<unknown>): void {
    this.#socket.send(JSON.stringify({ type: "unsubscribe", id: this.#feeds.indexOf(feed) }));
  }

  /** A stream's current value. */
  read<Name extends keyof Streams>(
    name: Name,
    params: Streams[Name]["params"],
  ): Promise<Streams[Name]["event"]> {
    return this.subscribe(name, params).until();
  }
}
