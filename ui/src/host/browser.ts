import { hostUnreachable } from "./error";
import { type Frame, paramsHeader, type Transport } from "./transport";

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

function disconnected(cause: unknown): Promise<never> {
  return Promise.reject(hostUnreachable(cause));
}

function json(response: Response): Promise<unknown> {
  return response.json().catch(() => disconnected(`HTTP ${response.status} without JSON`));
}

/** The transport of `makelore-cli serve`: loopback HTTP for calls, one WebSocket for streams. */
export function browserTransport(token: string): Transport {
  let connection: Connection | undefined;

  async function post(route: string, headers: object, body: BodyInit): Promise<Response> {
    const response = await fetch(`/bridge/${route}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body,
    }).catch(disconnected);
    if (!response.ok) throw await json(response);
    return response;
  }

  const postJson = (route: string, params: unknown) =>
    post(route, { "content-type": "application/json" }, JSON.stringify(params));

  return {
    call: (name, params) => postJson(`call/${name}`, params).then(json),

    upload: (name, params, bytes) => post(`upload/${name}`, paramsHeader(params), bytes).then(json),

    download: (name, params) =>
      postJson(`download/${name}`, params).then((response) =>
        response.arrayBuffer().catch(disconnected),
      ),

    subscribe(name, params, onFrame) {
      if (!connection || connection.closed) connection = new Connection(token);
      return connection.subscribe(name, params, onFrame);
    },
  };
}
