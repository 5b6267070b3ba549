// A school whose server can reach nothing but doubles, and has no limit of rate in the way.

import { expect } from "@playwright/test";
import { startProxyDouble } from "../../doubles/proxy/index.ts";
import { startSmsDouble } from "../../doubles/sms/index.ts";
import { startVendorDouble } from "../../doubles/vendor/index.ts";
import { Database } from "../support/engines.ts";
import type { Env } from "../support/processes.ts";
import { School } from "../support/school.ts";

export const ENGINES = ["SQLite", "PostgreSQL"] as const;
const LIMITS = { requests_per_minute: 1_000_000, model_calls_per_minute: 1_000_000 };

export type Engine = (typeof ENGINES)[number];
export type Enclosure = Awaited<ReturnType<typeof enclose>>;

export async function enclose(engine: Engine = "SQLite", env: Env = {}) {
  await using owned = new AsyncDisposableStack();
  const own = <T extends { close(): Promise<void> }>(it: T) => owned.adopt(it, () => it.close());
  const database = engine === "PostgreSQL" && owned.use(await Database.create());
  const vendor = own(await startVendorDouble());
  const sms = own(await startSmsDouble());
  const proxy = own(await startProxyDouble());
  const school = own(await School.start());
  school.computer.setEnv({ HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, ...env });
  if (database) {
    school.computer.setEnv({ WORKS_DATABASE_URL: database.url });
    // In a new folder, since it would not leave its SQLite database behind.
    await school.replace();
  }
  await school.restart({ sms, limits: LIMITS });
  const admin = await school.admin();
  const vendorId = await admin.addVendor(vendor);
  const kept = owned.move();
  const parts = { school, admin, vendor, vendorId, sms, proxy };
  return { ...parts, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** The server has met no fault of its own, in a request or after one, and has asked for no other host. */
export function expectUntroubled({ school, proxy }: Enclosure): void {
  const troubles = school.program.output.match(/(panicked at.*\n| ERROR ).*/g);
  expect.soft([...new Set(troubles)], "the server's log").toEqual([]);
  expect.soft(proxy.takeRequests(), "calls to other hosts").toEqual([]);
}
