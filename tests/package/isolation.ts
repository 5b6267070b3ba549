// Proof that programs run as they would on a pupil's computer, with nothing of a developer's.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect } from "@playwright/test";
import { type Computer, ORDINARY_USER, REPOSITORY } from "../e2e/support/computer.ts";
import { allProcesses, type ProcessInfo } from "../e2e/support/processes.ts";

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

/** What it has mapped or open, and its working folder. */
export function filesUsedBy(pid: number): string[] {
  const maps = unlessGone(() => readFileSync(`/proc/${pid}/maps`, "utf8")) ?? "";
  const open = unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  const links = ["cwd", ...open.map((fd) => `fd/${fd}`)];
  const linked = links.flatMap(
    (link) => unlessGone(() => readlinkSync(`/proc/${pid}/${link}`)) ?? [],
  );
  return [...new Set([...(maps.match(/(?<= )\/.*/g) ?? []), ...linked])];
}

export const isInCheckout = (path: string): boolean => `${path}/`.startsWith(`${REPOSITORY}/`);

/** Each is the ordinary user's, if there is one, and uses no file of the checkout. */
export function expectOrdinary(processes: Pick<ProcessInfo, "pid" | "args">[]): void {
  expect(processes).not.toEqual([]);
  for (const { pid, args } of processes) {
    expect(filesUsedBy(pid).filter(isInCheckout), args.join(" ")).toEqual([]);
    const status = unlessGone(() => readFileSync(`/proc/${pid}/status`, "utf8"));
    if (status && ORDINARY_USER)
      expect(status, args.join(" ")).toContain(`\nUid:\t${ORDINARY_USER.uid}\t`);
  }
}

/** What runs in this computer's environment and was not started by the test, orphans included. */
export function straysOn({ home, programs }: Computer): string[] {
  const ours = programs.map(({ child }) => child.pid);
  const hasOurHome = (pid: number): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${home}`);
    } catch {
      // It has ended, or is somebody else's.
      return false;
    }
  };
  const strays = allProcesses().filter(({ pid }) => !ours.includes(pid) && hasOurHome(pid));
  return strays.map(({ args }) => args.join(" "));
}
