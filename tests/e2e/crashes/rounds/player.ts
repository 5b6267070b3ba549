// Plays rounds in one place: the activity with its fault, the recovery, and the checks.

import assert from "node:assert/strict";
import { expectBalanced } from "../../support/ledger.ts";
import { canvas } from "./activities/canvas.ts";
import { chat } from "./activities/chat.ts";
import { download } from "./activities/download.ts";
import { memory } from "./activities/memory.ts";
import { devicePackage } from "./activities/package.ts";
import { plugin } from "./activities/plugin.ts";
import { publishing } from "./activities/publishing.ts";
import type { Activity, Errand, Harm, Setback } from "./activity.ts";
import { expectFilesSound, unusedFiles } from "./files.ts";
import { expectNothingRunning } from "./leftovers.ts";
import type { Beat, Place } from "./place.ts";
import type { ActivityName, Round } from "./plan.ts";
import { type Rehearsal, Strike } from "./strike.ts";

const ACTIVITIES: Record<ActivityName, (place: Place) => Promise<Activity>> = {
  chat,
  pictures: (place) => canvas(place, "image"),
  video: (place) => canvas(place, "video"),
  download,
  plugin,
  package: devicePackage,
  memory,
  publishing,
};

/** Only ends a round that hangs. */
const ROUND_LIMIT_MS = 240_000;

export class Player {
  readonly place: Place;
  readonly #known = new Map<ActivityName, { activity: Activity; rehearsal: Rehearsal }>();
  #phase = "";
  #strike: Strike | undefined;

  constructor(place: Place) {
    this.place = place;
  }

  /** How far the round had come, for when it fails. */
  get story(): string {
    return `${this.#strike?.landedAt ?? "not landed"}. It failed while ${this.#phase}.`;
  }

  /** Gives where the fault landed, unless the activity had ended by then. */
  async play(round: Round): Promise<string | undefined> {
    const hung = Promise.withResolvers<never>();
    const limit = setTimeout(() => hung.reject(new Error("The round hangs.")), ROUND_LIMIT_MS);
    try {
      await Promise.race([this.#play(round), hung.promise]);
      return this.#strike?.landedAt;
    } finally {
      clearTimeout(limit);
    }
  }

  /** After the last round. Gives how many of the server's files no row names, which only waste room. */
  async finish(): Promise<number> {
    for (const { activity } of this.#known.values()) await activity.expectDelivered?.();
    return this.#known.size > 0 ? unusedFiles(this.place).length : 0;
  }

  async #play(round: Round): Promise<void> {
    const { place } = this;
    this.#strike = undefined;
    const { activity, rehearsal } =
      this.#known.get(round.activity) ?? (await this.#rehearse(round));

    this.#phase = "preparing";
    await place.enter(activity.module);
    const errand = await activity.prepare(`第${round.number}轮`);

    this.#phase = "attempting it";
    const strike = new Strike(place, round, rehearsal);
    this.#strike = strike;
    const failure = await this.#observe(activity, errand, (beat) => strike.hear(beat)).then(
      () => undefined,
      (error: unknown) => error,
    );
    const { harm } = strike;
    const isExcused = harm !== undefined && place.isHostDead;
    await strike.finish();
    if (failure && !isExcused) expectExplained(failure, harm);

    this.#phase = "checking what was acknowledged, before the retry";
    await place.recover();
    await place.enter(activity.module);
    await activity.expectKept();

    // Even after a success, as when the user has not seen it.
    this.#phase = "retrying";
    await errand.attempt();
    await this.#check(errand, harm);
  }

  async #rehearse({ activity: name, number }: Round) {
    this.#phase = "rehearsing with no fault";
    if (this.#known.size === 0) await this.place.open();
    const activity = await ACTIVITIES[name](this.place);
    await this.place.enter(activity.module);
    const errand = await activity.prepare(`第${number}次排练`);
    const heard: { beat: Beat; at: number }[] = [];
    await this.#observe(activity, errand, (beat) => {
      heard.push({ beat, at: performance.now() });
      return "pass";
    });
    const end = performance.now();
    const rehearsal = heard.map(({ beat, at }, index) => ({
      beat,
      ms: (heard[index + 1]?.at ?? end) - at,
    }));
    this.#known.set(name, { activity, rehearsal });
    await this.#check(errand, undefined);
    return { activity, rehearsal };
  }

  async #observe({ routes }: Activity, errand: Errand, hear: Strike["hear"]): Promise<void> {
    const noted = new Set<string>();
    const counts = ({ from, line }: Beat) => {
      if (from !== "user") return from === "vendor" || routes.test(line);
      return !noted.has(line) && noted.add(line);
    };
    this.place.onBeat = (beat) => (counts(beat) ? hear(beat) : "pass");
    try {
      this.place.note("begins");
      await errand.attempt();
    } finally {
      this.place.onBeat = undefined;
    }
  }

  async #check(errand: Errand, harm: Harm): Promise<void> {
    const { place } = this;
    this.#phase = "checking the ledger";
    await expectBalanced((sql) => place.query(sql));
    this.#phase = "checking that it was done, and once";
    await errand.expectDone(harm);
    for (const [name, { activity }] of this.#known) {
      this.#phase = `checking that all of “${name}” is kept`;
      await activity.expectKept();
    }
    this.#phase = "checking for processes and leases";
    await place.leave();
    await expectNothingRunning(place);
    this.#phase = "checking the files";
    await expectFilesSound(place);
  }
}

/** Only a fault that breaks something may fail an attempt, and the user is then told so properly. */
function expectExplained(failure: unknown, harm: Harm): void {
  const { error } = failure as Partial<Setback>;
  if (!error || !harm || ["stalled", "repeated"].includes(harm.fault)) throw failure;
  assert.notEqual(error.code, "internal", JSON.stringify(error));
  assert.match(error.message, /\p{Script=Han}/u);
}
