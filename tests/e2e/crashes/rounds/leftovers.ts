// Once the user has left every module, the host has nothing to do and nothing under it.

import type { HeldLeases } from "../../../host/support/bridge.ts";
import { eventually } from "../../../host/support/eventually.ts";
import type { Place } from "./place.ts";

/** A service runs once. Two streams are open: the session's, and the one that lists the leases. */
function isLasting({ kind, reason, count }: HeldLeases): boolean {
  return kind === "service" && count <= (reason === "界面的实时更新" ? 2 : 1);
}

export async function expectNothingRunning({ app, bridge }: Place): Promise<void> {
  const running = async () => {
    const feed = bridge.subscribe("app.performance", null);
    const { leases, processes } = await feed.until();
    bridge.unsubscribe(feed);
    const below = app.host.descendants();
    const watchdogs = below.filter(({ args }) => args.includes("watchdog")).slice(0, 1);
    const permanent = [app.host.child.pid, ...watchdogs.map(({ pid }) => pid)];
    return {
      leases: leases.filter((lease) => !isLasting(lease)),
      // The host's own list also has those that have detached.
      processes: [...below, ...processes].filter(({ pid }) => !permanent.includes(pid)),
    };
  };
  await eventually(running).toEqual({ leases: [], processes: [] });
}
