import type { Ability, DayUsage } from "../host/bindings";
import { abilityNames } from "./names";

export type DailyUsage = { dates: string[]; days: DayUsage[] };

export type Bar = { date: string; total: number; parts: { ability: Ability; points: number }[] };

export type Chart = {
  bars: Bar[];
  /** Over all the days, of each ability that was used. */
  totals: { ability: Ability; points: number; calls: number }[];
  /** The round number at the top of the scale. */
  top: number;
};

function sum(days: DayUsage[], field: "points" | "calls"): number {
  return days.reduce((total, day) => total + day[field], 0);
}

function roundUp(most: number): number {
  if (most <= 0.1) return 0.1;
  const magnitude = 10 ** Math.floor(Math.log10(most));
  return magnitude * ([1, 2, 4, 6, 8].find((step) => step * magnitude >= most) ?? 10);
}

function byAbility(days: DayUsage[]): Chart["totals"] {
  return (Object.keys(abilityNames) as Ability[]).flatMap((ability) => {
    const own = days.filter((day) => day.ability === ability);
    return own.length > 0
      ? [{ ability, points: sum(own, "points"), calls: sum(own, "calls") }]
      : [];
  });
}

export function toChart({ dates, days }: DailyUsage): Chart {
  const bars = dates.map((date) => {
    const own = days.filter((day) => day.date === date);
    return { date, total: sum(own, "points"), parts: byAbility(own) };
  });
  return {
    bars,
    totals: byAbility(days),
    top: roundUp(Math.max(...bars.map(({ total }) => total))),
  };
}

/** The server has already chosen the time zone, so the date is never parsed as a moment. */
export function formatDate(date: string): string {
  const [, month, day] = date.split("-").map(Number);
  return `${month}月${day}日`;
}
