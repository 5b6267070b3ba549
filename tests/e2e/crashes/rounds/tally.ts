// The table of rounds by activity and fault.

import { ACTIVITY_NAMES, KILLS, MISHAPS, type Round } from "./plan.ts";

type Entry = Round & { hasLanded: boolean };

export class Tally {
  readonly #entries: Entry[] = [];

  add(round: Round, hasLanded: boolean): void {
    this.#entries.push({ ...round, hasLanded });
  }

  get landed(): number {
    return this.#entries.filter(({ hasLanded }) => hasLanded).length;
  }

  toString(): string {
    const faults = [...KILLS, ...MISHAPS, "all"];
    const cell = (activity: string, fault: string) => {
      const drawn = this.#entries.filter(
        (it) => [it.activity, "all"].includes(activity) && [it.fault, "all"].includes(fault),
      );
      const landed = drawn.filter(({ hasLanded }) => hasLanded);
      return drawn.length > 0 ? `${landed.length}/${drawn.length}` : "-";
    };
    const line = (label: string, textAt: (fault: string) => string) =>
      label.padEnd(12) +
      faults.map((fault) => textAt(fault).padStart(Math.max(fault.length, 7) + 2)).join("");
    return [
      line("landed/drawn", (fault) => fault),
      ...[...ACTIVITY_NAMES, "all"].map((name) => line(name, (fault) => cell(name, fault))),
    ].join("\n");
  }
}
