// What a benchmark found, as a table and as rows of `bench.json`.

import { existsSync, readFileSync, writeFileSync } from "node:fs";

export interface Measure {
  /** Ends with its unit, as in "first audio (ms)". */
  name: string;
  samples: number[];
  /** Without one, it only helps to explain the others, and is not saved. */
  target?: Target;
  /** Its row is named by the benchmark alone. */
  isHeadline?: boolean;
}

interface Target {
  of: "median" | "p95" | "p99" | "max";
  /** Without one, the comparison is only reported. */
  limit?: number;
  /** With one, `limit` is a factor of the same statistic of its samples. */
  peer?: Measure;
}

interface Row {
  name: string;
  ours: number;
  baseline: number;
  /** Ours over the baseline. Null where that is zero. */
  ratio: number | null;
  /** Both null for what is only reported. */
  target: string | null;
  met: boolean | null;
}

const RANKS = { min: 0, median: 0.5, p95: 0.95, p99: 0.99, max: 1 };

/** By nearest rank, so that it is a value which was measured. NaN if none was. */
export function statistic(samples: number[], of: keyof typeof RANKS): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(RANKS[of] * sorted.length) - 1)] ?? Number.NaN;
}

function baselineOf({ of, limit, peer }: Target): number {
  return peer ? statistic(peer.samples, of) : (limit ?? 0);
}

/** Undefined with no limit. With no samples it is missed. */
export function isMet({ samples, target }: Measure): boolean | undefined {
  if (target?.limit === undefined) return undefined;
  return statistic(samples, target.of) <= baselineOf(target) * (target.peer ? target.limit : 1);
}

const written = (value: number) => value.toFixed(value > 0 && value < 10 ? 2 : 1);
const wordingOf = ({ target }: Measure) =>
  target?.limit === undefined
    ? ""
    : `${target.of} ${target.peer ? "ratio " : ""}<= ${target.limit}`;

function verdictOn(measure: Measure): string {
  const { samples, target } = measure;
  if (!target) return "";
  const verdict = target.limit === undefined ? "ratio" : isMet(measure) ? "met" : "MISSED";
  const ratio = statistic(samples, target.of) / baselineOf(target);
  return target.peer ? `${verdict} (${ratio.toFixed(2)})` : verdict;
}

export function tableOf(measures: Measure[]): string {
  const columns = Object.keys(RANKS) as (keyof typeof RANKS)[];
  const lines = [
    ["", "n", ...columns, "target", ""],
    ...measures.map((measure) => [
      measure.name,
      `${measure.samples.length}`,
      ...columns.map((of) => written(statistic(measure.samples, of))),
      wordingOf(measure),
      verdictOn(measure),
    ]),
  ];
  return aligned(lines);
}

/** The first column to the left, and the others to the right. */
export function aligned(lines: string[][]): string {
  const padded = (cell: string, column: number) => {
    const width = Math.max(...lines.map((line) => line[column]?.length ?? 0));
    return column === 0 ? cell.padEnd(width) : cell.padStart(width);
  };
  return lines.map((line) => line.map(padded).join("  ").trimEnd()).join("\n");
}

/** Replaces this benchmark's rows, and keeps the others'. */
export function merge(path: string, benchmark: string, measures: Measure[]): void {
  const prefix = `${benchmark}: `;
  const rows = measures.flatMap((measure): Row[] => {
    const { name, samples, target, isHeadline } = measure;
    if (!target) return [];
    const [ours, baseline] = [statistic(samples, target.of), baselineOf(target)];
    return [
      {
        name: isHeadline ? benchmark : prefix + name,
        ours: Number(written(ours)),
        baseline: Number(written(baseline)),
        ratio: baseline ? Number((ours / baseline).toFixed(3)) : null,
        target: wordingOf(measure) || null,
        met: isMet(measure) ?? null,
      },
    ];
  });
  const before: Row[] = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
  const kept = before.filter(({ name }) => name !== benchmark && !name.startsWith(prefix));
  writeFileSync(path, `${JSON.stringify([...kept, ...rows], null, 2)}\n`);
}
