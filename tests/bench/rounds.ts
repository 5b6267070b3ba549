// Takes samples in turns, so that whatever else the machine does falls on every side alike.

import type { Measure } from "./report.ts";

export const SCALE = Number(process.env.MAKELORE_BENCH_SCALE ?? 1);

export const scaled = (count: number): number => Math.ceil(count * SCALE);

/** A measure, and how to take one sample of it, or several. */
export type Turn = [Measure, (round: number) => number | number[] | Promise<number | number[]>];

export function measure(name: string, target?: Measure["target"]): Measure {
  return { name, samples: [], target };
}

export function headline(name: string, target: Measure["target"]): Measure {
  return { ...measure(name, target), isHeadline: true };
}

/** The same samples beside one more peer, with no target. */
export function against({ samples }: Measure, peer: Measure, name: string): Measure {
  return { name: `against ${name}`, samples, target: { of: "median", peer } };
}

/** Every other round goes backwards, so that none always follows the same one. */
export async function interleave(rounds: number, turns: Turn[]): Promise<Measure[]> {
  for (let round = 0; round < rounds; round++) {
    for (const [{ samples }, take] of round % 2 ? turns.toReversed() : turns) {
      samples.push(...[await take(round)].flat());
    }
  }
  return turns.map(([taken]) => taken);
}

export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
