// Aims one fault at a moment of an activity. The moment is counted in the beats of a rehearsal,
// so that it means about the same on a slow machine.

import { setTimeout as delay } from "node:timers/promises";
import type { Verdict } from "../../../doubles/relay/stepwise.ts";
import type { Harm } from "./activity.ts";
import type { Beat, Place } from "./place.ts";
import { isKill, type Kill, type Mishap, type Round } from "./plan.ts";

/** Each beat of an undisturbed run, with the time from it to the next. */
export type Rehearsal = { beat: Beat; ms: number }[];

const LONGEST_STALL_MS = 2000;

export class Strike {
  /** Both are set if the fault came while the activity was under way. */
  landedAt: string | undefined;
  harm: Harm;
  readonly #place: Place;
  readonly #round: Round;
  readonly #isTarget: (beat: Beat) => boolean;
  /** A kill comes this long after its beat, somewhere before the next. */
  readonly #lagMs: number;
  #beatsToGo: number;
  #timer: NodeJS.Timeout | undefined;
  #killing: Promise<void> | false = false;

  constructor(place: Place, round: Round, rehearsal: Rehearsal) {
    this.#place = place;
    this.#round = round;
    this.#isTarget = targetsOf(round, rehearsal);
    const targets = rehearsal.filter(({ beat }) => this.#isTarget(beat));
    const position = positionIn(targets, round);
    this.#beatsToGo = Math.floor(position);
    this.#lagMs = (position % 1) * (targets[this.#beatsToGo]?.ms ?? 0);
  }

  hear(beat: Beat): Verdict | Promise<Verdict> {
    if (this.landedAt || this.#timer || !this.#isTarget(beat) || this.#beatsToGo-- > 0)
      return "pass";
    const { fault, length } = this.#round;
    if (!isKill(fault)) {
      this.landedAt = `at ${nameOf(beat)}`;
      this.harm = { fault, isAtVendor: beat.from === "vendor" };
      return verdictFor(fault, length);
    }
    this.#timer = setTimeout(() => {
      // With nothing to kill yet, it tries again after the next beat.
      this.#timer = undefined;
      if (!this.#kill(fault)) return;
      this.landedAt = `${this.#lagMs.toFixed(0)} ms after ${nameOf(beat)}`;
      this.harm = { fault, isAtVendor: false };
    }, this.#lagMs);
    return "pass";
  }

  /** A kill that has not come by the activity's end comes now. */
  async finish(): Promise<void> {
    clearTimeout(this.#timer);
    const { fault } = this.#round;
    if (isKill(fault) && !this.#killing) this.#kill(fault);
    await this.#killing;
  }

  #kill(fault: Kill): boolean {
    this.#killing = this.#place.kill(fault);
    // `finish` reports a failure.
    if (this.#killing) this.#killing.catch(() => {});
    return this.#killing !== false;
  }
}

/** Beats crowd around requests, so half of the kills go by time, and fall in builds and disk writes. */
function positionIn(targets: Rehearsal, { fault, moment, isByTime }: Round): number {
  if (!isKill(fault) || !isByTime) return moment * targets.length;
  let left = moment * targets.reduce((sum, { ms }) => sum + ms, 0);
  for (const [index, { ms }] of targets.entries()) {
    if (left < ms) return index + left / ms;
    left -= ms;
  }
  return targets.length;
}

function targetsOf({ fault }: Round, rehearsal: Rehearsal): (beat: Beat) => boolean {
  if (isKill(fault)) return () => true;
  if (fault !== "reply lost" && fault !== "repeated") return ({ from }) => from !== "user";
  // A vendor knows no operation id, so it would bill for a copy that the product never sent.
  const isRequest = (beat: Beat) =>
    beat.from !== "user" &&
    beat.stage === "request" &&
    (beat.from === "server" || fault === "reply lost");
  const isWrite = (beat: Beat) => isRequest(beat) && !beat.line.startsWith("GET ");
  return rehearsal.some(({ beat }) => isWrite(beat)) ? isWrite : isRequest;
}

async function verdictFor(mishap: Mishap, length: number): Promise<Verdict> {
  switch (mishap) {
    case "cut":
      return "cut";
    case "stalled":
      return delay(length * LONGEST_STALL_MS, "pass");
    case "silenced":
      return new Promise(() => {});
    case "reply lost":
      return "lose";
    case "repeated":
      return "repeat";
  }
}

function nameOf(beat: Beat): string {
  if (beat.from === "user") return `“${beat.line}”`;
  const route = beat.line.replace(/\?.*/, "").replace(/[\da-f-]{32,}/g, "…");
  return `the ${beat.stage} of the ${beat.from}'s ${route}`;
}
