// Allowances as they are typed and read. `null` is no allowance of one's own.

import { formatPoints } from "../../services";
import type { Period } from "../contract";

export const everyPeriod: Record<Period, string> = {
  day: "每天",
  week: "每周",
  month: "每月",
  total: "总共",
};

/** NaN for what is not a number of points. */
export function parseAllowance(typed: string): number | null {
  if (typed.trim() === "") return null;
  const text = typed
    .normalize("NFKC")
    .replace(/[\s,]|点$/g, "")
    .replace("。", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : Number.NaN;
}

export function allowanceProblem(typed: string): string | undefined {
  return Number.isNaN(parseAllowance(typed)) ? "请填 0 或更大的数字，也可以留空。" : undefined;
}

export function typedAllowance(points: number | null | undefined): string {
  return points?.toString() ?? "";
}

export function describeCap(points: number | null): string {
  return points === null ? "不限" : `${formatPoints(points)} 点`;
}
