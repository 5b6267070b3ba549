// The network between a node and its database or file store, or between a class and its server.

import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { splice } from "../../doubles/loopback.ts";
import { freePort } from "../support/engines.ts";

export class Cable {
  /** The URL that it leads to. New connections follow a change. */
  target: string;
  /** The first target, by way of this cable. */
  readonly url: string;
  /** Is given what the near end sends, once that has been passed on. */
  overhear: ((bytes: Buffer) => void) | undefined;
  readonly #port: number;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (near) => this.#join(near));

  static async to(target: string): Promise<Cable> {
    const cable = new Cable(target, await freePort());
    await cable.plug();
    return cable;
  }

  private constructor(target: string, port: number) {
    this.target = target;
    this.url = target.replace(new URL(target).host, `127.0.0.1:${port}`);
    this.#port = port;
  }

  async plug(): Promise<void> {
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
  }

  /** As when the far end stops: open connections break, and new ones are refused. */
  async unplug(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.unplug();
  }

  #join(near: Socket): void {
    const port = Number(new URL(this.target).port);
    splice(near, connect({ port, host: "127.0.0.1", noDelay: true }));
    this.#sockets.add(near);
    near.on("data", (bytes: Buffer) => this.overhear?.(bytes));
    near.on("error", () => near.destroy()).on("close", () => this.#sockets.delete(near));
  }
}
