// Students stream through the gateway: all at once, steadily, while others sign in, and in a burst.

import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Account } from "../../e2e/support/account.ts";
import { PRINCIPAL } from "../../e2e/support/school.ts";
import { cpuMs, loadDuring } from "../load.ts";
import { peakMibDuring, pssMib } from "../pss.ts";
import { type Measure, statistic } from "../report.ts";
import { type Call, type Client, firstTokenMs } from "./client.ts";
import type { Site } from "./sites.ts";
import { PIECE_EVERY_MS } from "./vendor.ts";

export const NONE = { of: "max", limit: 0 } as const;
const MEMORY = { of: "max", limit: 300 } as const;
const [LONG_PIECES, USUAL_PIECES] = [150, 40];
const USUAL_MS = USUAL_PIECES * PIECE_EVERY_MS;
const [STEADY_MS, ROUNDS] = [20_000, 3];

export interface Stage {
  site: Site;
  gateway: Client;
  /** Straight to the vendor. */
  direct: Client;
}

/** Everyone asks in the same instant, for a long answer. */
export async function crowd({ site, gateway }: Stage, tokens: string[]): Promise<Measure[]> {
  const before = site.nodes.map((node) => ({ mib: pssMib(node), ms: cpuMs(node.child.pid) }));
  const streaming = Promise.all(tokens.map((token) => gateway.call(token, LONG_PIECES)));
  const peaks = await Promise.all(site.nodes.map((node) => peakMibDuring(node, streaming)));
  const calls = await streaming;
  const lastStart = Math.max(...calls.flatMap(({ times }) => times[0] ?? []));
  const apart = calls.filter(({ times }) => (times.at(-1) ?? 0) <= lastStart);
  return [
    { name: "not streaming when the last began", samples: [apart.length], target: NONE },
    { name: "first token (ms)", samples: calls.map(firstTokenMs) },
    { name: "longest gap in a stream (ms)", samples: calls.map((call) => longestGap([call])) },
    { name: "a node's memory before (MiB)", samples: before.map(({ mib }) => mib) },
    { name: "a node's peak memory (MiB)", samples: peaks, target: MEMORY },
    {
      name: "a node's CPU time (ms)",
      samples: site.nodes.map((node, index) => cpuMs(node.child.pid) - Number(before[index]?.ms)),
    },
  ];
}

/** Each student's answer is followed by their next question, and one more goes straight to the vendor. */
export async function steady(stage: Stage, tokens: string[]): Promise<Measure[]> {
  const { calls, probes, outcome } = await turningOver(stage, tokens, async () => {
    const from = performance.now();
    const load = await loadDuring(stage.site.nodes[0] ?? assert.fail("no node"), delay(STEADY_MS));
    return { from, to: performance.now(), load };
  });
  const [through, straight] = [waitsIn(calls, outcome), waitsIn(probes, outcome)];
  // Less the direct median even at p99, so that the machine's own hiccups count against the gateway.
  const baseline = statistic(straight, "median");
  const added = through.map((wait) => wait - baseline);
  return [
    { name: "first token, direct (ms)", samples: straight },
    { name: "first token, by the gateway (ms)", samples: through },
    {
      name: "added at the median (ms)",
      samples: added,
      target: { of: "median", limit: 5 },
      isHeadline: true,
    },
    { name: "added at p99 (ms)", samples: added, target: { of: "p99", limit: 50 } },
    ...outcome.load,
  ];
}

/** Each round of logins is followed by as long with none. */
export async function logins(stage: Stage, tokens: string[], names: string[]): Promise<Measure[]> {
  const waits: number[] = [];
  const [busy, calm]: [Span[], Span[]] = [[], []];
  const signIn = async (name: string) => {
    const sentAt = performance.now();
    await Account.signIn(stage.site.origin, name, PRINCIPAL.password);
    waits.push(performance.now() - sentAt);
  };
  const { calls } = await turningOver(stage, tokens, async () => {
    for (let round = 0; round < ROUNDS; round++) {
      const from = performance.now();
      await Promise.all(names.map(signIn));
      // A gap that the logins began may end after them.
      await delay(2 * PIECE_EVERY_MS);
      const to = performance.now();
      await delay(to - from);
      busy.push({ from, to });
      calm.push({ from: to, to: performance.now() });
    }
  });
  const gapsIn = (spans: Span[]) => spans.map((span) => longestGap(calls, span));
  const peer = { name: "longest gap without them (ms)", samples: gapsIn(calm) };
  return [
    { name: "a login (ms)", samples: waits },
    // Read only now, since sampling would itself delay the pieces.
    { name: "a node's memory after (MiB)", samples: stage.site.nodes.map(pssMib), target: MEMORY },
    peer,
    { name: "longest gap (ms)", samples: gapsIn(busy), target: { of: "max", limit: 2, peer } },
    { name: "first token without them (ms)", samples: calm.flatMap((it) => waitsIn(calls, it)) },
    { name: "first token (ms)", samples: busy.flatMap((it) => waitsIn(calls, it)) },
  ];
}

/** The answers are one piece long, so the CPU time is that of a call itself. */
export async function burst(
  { site, gateway, direct }: Stage,
  tokens: string[],
): Promise<Measure[]> {
  const waitsOf = async (client: Client) =>
    (await Promise.all(tokens.map((token) => client.call(token, 1)))).map(firstTokenMs);
  const [through, straight]: [number[], number[]] = [[], []];
  const round = async () => {
    straight.push(...(await waitsOf(direct)));
    through.push(...(await waitsOf(gateway)));
  };
  // The first opens the connections, the database's too.
  await round();
  const pids = {
    nodes: site.nodes.map(({ child }) => child.pid),
    database: await site.store.pids(),
  };
  const meters = Object.entries(pids).flatMap(([who, its]) => {
    const read = () => its.reduce((sum: number, pid) => sum + cpuMs(pid), 0);
    return its.length > 0 ? { who, read, before: read() } : [];
  });
  for (let count = 0; count < ROUNDS; count++) await round();
  return [
    { name: "first token, direct (ms)", samples: straight.slice(tokens.length) },
    { name: "first token, by the gateway (ms)", samples: through.slice(tokens.length) },
    ...meters.map(({ who, read, before }) => ({
      name: `CPU time of a call, in the ${who} (ms)`,
      samples: [(read() - before) / (ROUNDS * tokens.length)],
    })),
  ];
}

/** Runs `work` while every student has a stream open. Their lengths vary, so that none keep step. */
async function turningOver<T>(
  { gateway, direct }: Stage,
  tokens: string[],
  work: () => Promise<T>,
) {
  const [calls, probes]: [Call[], Call[]] = [[], []];
  let isOver = false;
  const asking = tokens.map(async (token, index) => {
    await delay((USUAL_MS * index) / tokens.length);
    while (!isOver) {
      const [call, probe] = await Promise.all([
        gateway.call(token, randomInt(USUAL_PIECES * 0.75, USUAL_PIECES * 1.25 + 1)),
        delay(randomInt(USUAL_MS / 2)).then(() => direct.call(token, 1)),
      ]);
      calls.push(call);
      probes.push(probe);
    }
  });
  try {
    await delay(USUAL_MS);
    return { calls, probes, outcome: await work() };
  } finally {
    isOver = true;
    await Promise.all(asking);
  }
}

interface Span {
  from: number;
  to: number;
}

function waitsIn(calls: Call[], { from, to }: Span): number[] {
  return calls.filter(({ sentAt }) => sentAt >= from && sentAt < to).map(firstTokenMs);
}

/** Between two pieces of one answer, of which the first came within the span. */
function longestGap(calls: Call[], { from, to }: Span = { from: 0, to: Infinity }): number {
  const gaps = calls.flatMap(({ times }) =>
    times.flatMap((at, index) => (at >= from && at < to ? (times[index + 1] ?? at) - at : [])),
  );
  return statistic(gaps, "max");
}
