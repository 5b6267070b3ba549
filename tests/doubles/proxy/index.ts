// An HTTP proxy on loopback. It knows only the names that a test gives it, and resolves none.

import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type Socket } from "node:net";
import { Loopback, splice } from "../loopback.ts";

export interface ProxyLogin {
  username: string;
  password: string;
}

export interface ProxiedRequest {
  /** `CONNECT` for a tunnel. */
  method: string;
  host: string;
  /** Empty for a tunnel. */
  path: string;
  /** `unauthorized` is answered with 407, and `unknown` with 502. */
  outcome: "passed" | "unauthorized" | "unknown";
}

const STATUS = { unauthorized: 407, unknown: 502 };
const CHALLENGE = 'Basic realm="double"';

/** With `login`, it serves only those who give it. */
export async function startProxyDouble(login?: ProxyLogin): Promise<ProxyDouble> {
  const server = createServer({ keepAliveTimeout: 0 });
  const double = new ProxyDouble(await Loopback.listen(server), login);
  server.on("request", (incoming, response) => double.forward(incoming, response));
  server.on("connect", (incoming, socket, head) => double.tunnel(incoming, socket as Socket, head));
  return double;
}

export class ProxyDouble {
  readonly #loopback: Loopback;
  readonly #authorization: string | undefined;
  readonly #ports = new Map<string, number>();
  readonly #traffic: Buffer[][] = [];
  #requests: ProxiedRequest[] = [];

  constructor(loopback: Loopback, login?: ProxyLogin) {
    this.#loopback = loopback;
    this.#authorization =
      login && `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`;
  }

  get url(): string {
    return this.#loopback.origin;
  }

  /** Makes `name` lead to the loopback server at `url`, and gives `url` with that name. */
  route(name: string, url: string): string {
    const { hostname, port } = new URL(url);
    if (hostname !== "127.0.0.1" || !port) throw new Error(`${url} is no loopback port`);
    this.#ports.set(name, Number(port));
    return url.replace(hostname, name);
  }

  /** What it was asked for since the last call. */
  takeRequests(): ProxiedRequest[] {
    const requests = this.#requests;
    this.#requests = [];
    return requests;
  }

  /** All that has passed in either direction, as an eavesdropper would read it. */
  traffic(): string {
    return this.#traffic.map((chunks) => Buffer.concat(chunks)).join("\n");
  }

  close(): Promise<void> {
    return this.#loopback.close();
  }

  forward(incoming: IncomingMessage, response: ServerResponse): void {
    const url = URL.parse(incoming.url ?? "");
    const path = url ? url.pathname + url.search : "";
    const port = this.#judge(incoming, url?.hostname ?? "", path);
    if (typeof port === "string") {
      response.writeHead(STATUS[port], { "proxy-authenticate": CHALLENGE }).end();
      return;
    }
    const { "proxy-authorization": _, ...headers } = incoming.headers;
    const { method } = incoming;
    const onward = request({ host: "127.0.0.1", port, method, path, headers, agent: false });
    onward.on("response", (answer) => {
      this.#overhear(answer, JSON.stringify(answer.headers));
      answer.on("error", () => response.destroy());
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    onward.on("error", () => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end();
    });
    response.on("close", () => onward.destroy());
    this.#overhear(incoming, `${method} ${path} ${JSON.stringify(headers)}`);
    incoming.pipe(onward);
  }

  tunnel(incoming: IncomingMessage, near: Socket, head: Buffer): void {
    const port = this.#judge(incoming, URL.parse(`http://${incoming.url}`)?.hostname ?? "", "");
    if (typeof port === "string") {
      near.end(`HTTP/1.1 ${STATUS[port]} Refused\r\nproxy-authenticate: ${CHALLENGE}\r\n\r\n`);
      return;
    }
    const far = connect(port, "127.0.0.1");
    near.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    far.write(head);
    this.#overhear(near, head);
    this.#overhear(far, "");
    splice(near, far);
  }

  /** The port to pass the request to, or why there is none. */
  #judge(incoming: IncomingMessage, host: string, path: string): number | keyof typeof STATUS {
    const given = incoming.headers["proxy-authorization"];
    const isAdmitted = !this.#authorization || given === this.#authorization;
    const port = isAdmitted ? (this.#ports.get(host) ?? "unknown") : "unauthorized";
    const outcome = typeof port === "string" ? port : "passed";
    this.#requests.push({ method: incoming.method ?? "", host, path, outcome });
    return port;
  }

  #overhear(stream: NodeJS.ReadableStream, start: string | Buffer): void {
    const chunks: Buffer[] = [Buffer.from(start)];
    this.#traffic.push(chunks);
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
  }
}
