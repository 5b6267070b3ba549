// Seeded rounds in which something is killed or a connection fails, and a user then carries on.

import { expect, test } from "@playwright/test";
import { IS_THOROUGH } from "../support/thorough.ts";
import { Place } from "./rounds/place.ts";
import { describe, drawRound, type Round } from "./rounds/plan.ts";
import { Player } from "./rounds/player.ts";
import { Tally } from "./rounds/tally.ts";

const { MAKELORE_CRASH_SEED, MAKELORE_CRASH_ROUNDS, MAKELORE_CRASH_ONLY } = process.env;
/** Its first rounds differ in activity and fault, and strike well before the activity's end. */
const SEED = MAKELORE_CRASH_SEED ?? "141140";
const ROUNDS = Number(MAKELORE_CRASH_ROUNDS ?? (IS_THOROUGH ? 200 : 6));
/** Picks rounds by their description, as in `chat.*host killed`. */
const ONLY = new RegExp(MAKELORE_CRASH_ONLY ?? "");
/** The rest come just after the end, which tests something else. */
const LEAST_LANDED = 2 / 3;

function howToReplay({ number }: Round): string {
  const only = MAKELORE_CRASH_ONLY ? ` MAKELORE_CRASH_ONLY='${MAKELORE_CRASH_ONLY}'` : "";
  const command = `MAKELORE_CRASH_SEED=${SEED} MAKELORE_CRASH_ROUNDS=${number}${only} cargo xtask e2e crashes/rounds`;
  return `Replay: ${command}\nFor that round alone, add MAKELORE_CRASH_ONLY='^round ${number}:'. A kill's timing repeats only roughly.`;
}

test("after every crash and broken connection, nothing is lost, doubled or left behind", async () => {
  // Each round has a limit of its own.
  test.setTimeout(0);
  const rounds = Array.from({ length: ROUNDS }, (_, index) => drawRound(SEED, index + 1)).filter(
    (round) => ONLY.test(describe(round)),
  );
  expect(rounds, "the rounds that the MAKELORE_CRASH_ variables select").not.toEqual([]);
  await using school = new Place("school");
  await using home = new Place("home");
  const players = { school: new Player(school), home: new Player(home) };
  const tally = new Tally();

  for (const round of rounds) {
    const [player, began] = [players[round.place], performance.now()];
    try {
      const landedAt = await player.play(round);
      tally.add(round, landedAt !== undefined);
      const seconds = ((performance.now() - began) / 1000).toFixed(1);
      console.log(`${describe(round)}, ${landedAt ?? "too late"} (${seconds} s)`);
    } catch (cause) {
      player.place.keepEvidence(test.info().outputPath());
      const failed = `Seed ${SEED}, ${describe(round)}, ${player.story}`;
      throw new Error(`${failed}\n${howToReplay(round)}`, { cause });
    }
  }

  console.log(`Seed ${SEED}\n${tally}`);
  const unused = (await players.school.finish()) + (await players.home.finish());
  console.log(`Stored files that no row names: ${unused}`);
  expect(tally.landed, "faults that landed during their activity").toBeGreaterThanOrEqual(
    Math.ceil(rounds.length * LEAST_LANDED),
  );
});
