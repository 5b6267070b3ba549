// An address that leads nowhere. The test process holds its port, so no other program can answer.

import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

const server = createServer((caller) => caller.destroy()).unref();
await once(server.listen(0, "127.0.0.1"), "listening");

export const NOWHERE = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
