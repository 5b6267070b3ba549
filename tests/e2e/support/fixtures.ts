// What journeys in the window and in the browser have in common.

import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { basename, join, relative, sep } from "node:path";
import { test as base } from "@playwright/test";
import { type ModelDouble, startModelDouble, textOf } from "../../doubles/model/index.ts";
import { type ProxyDouble, type ProxyLogin, startProxyDouble } from "../../doubles/proxy/index.ts";
import { type SmsDouble, startSmsDouble } from "../../doubles/sms/index.ts";
import { startVendorDouble, type VendorDouble } from "../../doubles/vendor/index.ts";
import { Computer, REPOSITORY } from "./computer.ts";
import { School } from "./school.ts";

/** The one key that the `model` fixture accepts. */
export const API_KEY = "sk-journey-0123456789abcdef";

interface Fixtures {
  keyring: boolean;
  packaged: boolean;
  proxyLogin: ProxyLogin | undefined;
  computer: Computer;
  model: ModelDouble;
  vendor: VendorDouble;
  sms: SmsDouble;
  /** It has no accounts yet, and sends its codes through `sms`. */
  school: School;
  httpProxy: ProxyDouble;
  deadUrl: string;
}

export const test = base.extend<Fixtures>({
  keyring: [true, { option: true }],
  packaged: [false, { option: true }],
  proxyLogin: [undefined, { option: true }],

  computer: async ({ keyring, packaged }, use, info) => {
    const computer = new Computer({ packaged });
    try {
      if (keyring) await computer.startKeyring();
      await use(computer);
      if (info.status !== info.expectedStatus) keepLogs(computer, info.outputPath());
    } finally {
      await computer.dispose();
    }
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startModelDouble({ keys: [API_KEY], requireReasoningReplay: true });
    await use(model);
    await model.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  vendor: async ({}, use) => {
    const vendor = await startVendorDouble();
    await use(vendor);
    await vendor.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  sms: async ({}, use) => {
    const sms = await startSmsDouble();
    await use(sms);
    await sms.close();
  },

  school: async ({ sms }, use) => {
    const school = await School.start({ sms });
    await use(school);
    await school.close();
  },

  httpProxy: async ({ proxyLogin }, use) => {
    const proxy = await startProxyDouble(proxyLogin);
    await use(proxy);
    await proxy.close();
  },

  // The near end of a connection refuses callers and, unlike a free port, no other program takes it.
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  deadUrl: async ({}, use) => {
    const server = createServer((peer) => peer.resume()).listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port, address } = server.address() as AddressInfo;
    const socket = connect({ port, host: address, localAddress: address });
    await once(socket, "connect");
    await use(`http://${address}:${socket.localPort}/v1`);
    socket.end();
    await once(server.close(), "close");
  },
});

/** The messages of the latest request as `role: text`, without the system prompt. */
export async function lastSent(model: ModelDouble): Promise<string[]> {
  const messages = (await model.requests()).at(-1)?.body?.messages ?? [];
  return messages.slice(1).map((message) => `${message.role}: ${textOf(message)}`);
}

function keepLogs({ programs, dataDir }: Computer, folder: string): void {
  const outputs = programs.map(({ command, output }) => `$ ${command}\n${output}`);
  writeFileSync(join(folder, "programs.log"), outputs.join("\n"));
  const logs = join(dataDir, "logs");
  if (existsSync(logs)) cpSync(logs, join(folder, "logs"), { recursive: true });
}

/**
 * Saves `target/screens/<journey>/NN-name.png`, numbered through all tests of the file. A journey
 * that is a folder of files puts each file's name before the number.
 */
export function saveScreen(name: string, png: Buffer): void {
  const { file: spec, project } = test.info();
  const [journey = "", ...inner] = relative(project.testDir, spec)
    .split(sep)
    .map((part) => basename(part, ".spec.ts"));
  const prefix = inner.map((part) => `${part}-`).join("");
  const folder = join(REPOSITORY, "target", "screens", journey);
  const own = () => readdirSync(folder).filter((entry) => entry.startsWith(prefix));
  mkdirSync(folder, { recursive: true });
  for (const file of own().map((entry) => join(folder, entry))) {
    if (statSync(file).mtimeMs < Number(process.env.JOURNEYS_STARTED_AT)) rmSync(file);
  }
  const number = String(own().length + 1).padStart(2, "0");
  writeFileSync(join(folder, `${prefix}${number}-${name}.png`), png);
}
