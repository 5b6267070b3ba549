// A school and a host that are shared by a file's tests, and must outlive each in little memory.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { App } from "../../host/support/app.ts";
import type { Account } from "../support/account.ts";
import type { Program } from "../support/processes.ts";
import { School } from "../support/school.ts";

/** What a program may ever have held, its own code included. Every bomb here asks for more. */
const CEILING_MIB = 256;

export const SLOW = { tag: "@slow" };

/** A bomb that works then ends the program, and leaves the machine its memory. */
export function confine({ child }: Program): void {
  execFileSync("prlimit", [`--pid=${child.pid}`, `--data=${2 ** 31}`, "--core=0"]);
}

function peakMibOf({ child, output }: Program): number {
  expect(child.signalCode ?? child.exitCode, output.slice(-2000)).toBeNull();
  return (
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024
  );
}

export function expectLittleMemory(program: Program, mostMib = CEILING_MIB): void {
  expect(peakMibOf(program), "peak memory in MiB").toBeLessThan(mostMib);
}

/** An allocator keeps what it has had, which would count against the next test. */
const hasGrown = (program: Program) => peakMibOf(program) > CEILING_MIB * 0.6;

export async function confinedSchool(): Promise<School & AsyncDisposable> {
  const school = await School.start();
  confine(school.program);
  return Object.assign(school, { [Symbol.asyncDispose]: () => school.close() });
}

export async function confinedApp(): Promise<App> {
  const app = new App();
  await app.open();
  confine(app.host);
  return app;
}

export const test = base.extend<{ admin: Account; app: App }, { school: School; sharedApp: App }>({
  school: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for dependencies.
    async ({}, use) => {
      await using school = await confinedSchool();
      await use(school);
    },
    { scope: "worker" },
  ],
  sharedApp: [
    // biome-ignore lint/correctness/noEmptyPattern: As above.
    async ({}, use) => {
      await using app = await confinedApp();
      await use(app);
    },
    { scope: "worker" },
  ],
  async admin({ school }, use) {
    if (hasGrown(school.program)) await school.restart().then(() => confine(school.program));
    const admin = await school.admin();
    await use(admin);
    expectLittleMemory(school.program);
    await admin.ask("GET", "/api/auth/me");
  },
  async app({ sharedApp }, use) {
    if (hasGrown(sharedApp.host)) await sharedApp.restart().then(() => confine(sharedApp.host));
    await use(sharedApp);
    expectLittleMemory(sharedApp.host);
    await sharedApp.signedIn();
  },
});
