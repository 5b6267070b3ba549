// What every double needs to hold a port of its own, and to give it back.

import { once } from "node:events";
import type { AddressInfo, Server, Socket } from "node:net";

export class Loopback {
  readonly port: number;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();

  static async listen(server: Server): Promise<Loopback> {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return new Loopback(server);
  }

  private constructor(server: Server) {
    this.#server = server;
    this.port = (server.address() as AddressInfo).port;
    server.on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.on("error", () => socket.destroy()).on("close", () => this.#sockets.delete(socket));
    });
  }

  /** `http://127.0.0.1:PORT` */
  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }
}

/** Passes bytes both ways, until either side ends. */
export function splice(near: Socket, far: Socket): void {
  near.pipe(far).pipe(near);
  far.on("error", () => near.destroy());
  near.on("close", () => far.destroy());
}
