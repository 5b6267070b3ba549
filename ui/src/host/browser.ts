import { hostUnreachable } from "./error";
import type { Frame, Transport } from "./transport";

const TOKEN_KEY = "makelore.bridge-token";

/** Moves the launch URL's token out of the address bar, to where a reload still finds it. */
export function takeToken(): string {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token !== null) {
    sessionStorage.setItem(TOKEN_KEY, token);
    url.searchParams.delete("token");
    history.replaceState(history.state, "", url);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

/** One WebSocket and the streams that share it. */
class Connection {
  readonly #socket: WebSocket;
  readonly #streams = new Map<number, (frame: Frame) => void>();
  readonly #unsent: string[] = [];
  #lastId = 0;

  constructor(token: string) {
    const url = `${location.origin.replace(/^http/, "ws")}/bridge/streams`;
    // A WebSocket cannot send headers, so the token travels as a subprotocol. An empty one would
    // throw here; leaving it out lets the host refuse in the usual way.
    this.#socket = new WebSocket(url, token ? ["makelore", token] : ["makelore"]);
    this.#socket.onopen = () => {
      for (const text of this.#unsent.splice(0)) this.#socket.send(text);
    };
    this.#socket.onmessage = (message: MessageEvent<string>) => {
      const { id, frame }: { id: number; frame: Frame } = JSON.parse(message.data);
      const onFrame = this.#streams.get(id);
      if ("end" in frame) this.#streams.delete(id);
      onFrame?.(frame);
    };
    this.#socket.onclose = ({ code }) => {
      const end = hostUnreachable(`WebSocket closed with code ${code}`);
      const listeners = [...this.#streams.values()];
      this.#streams.clear();
      for (const onFrame of listeners) onFrame({ end });
    };
  }

  get closed(): boolean {
    return this.#socket.readyState > WebSocket.OPEN;
  }

  subscribe(name: string, params: unknown, onFrame: (frame: Frame) => void): () => void {
    const id = ++this.#lastId;
    this.#streams.set(id, onFrame);
    this.#send({ type: "subscribe", id, name, params });
    return () => {
      if (this.#streams.delete(id)) this.#send({ type: "unsubscribe", id });
    };
  }

  #send(message: object): void {
    const text = JSON.stringify(message);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    else this.#unsent.push(text);
  }
}

/** The transport of `makelore-cli serve`: loopback HTTP for calls, one WebSocket for streams. */
export function browserTransport(token: string): Transport {
  let connection: Connection | undefined;
  return {
    async call(name, params) {
      const response = await fetch(`/bridge/call/${name}`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify(params),
      }).catch((cause: unknown) => Promise.reject(hostUnreachable(cause)));
      const body: unknown = await response
        .json()
        .catch(() => Promise.reject(hostUnreachable(`HTTP ${response.status} without JSON`)));
      if (!response.ok) throw body;
      return body;
    },

    subscribe(name, params, onFrame) {
      if (!connection || connection.closed) connection = new Connection(token);
      return connection.subscribe(name, params, onFrame);
    },
  };
}
