// Simulated robots talk to `works-square`, on SQLite with an instant vendor: one at a time, then all
// together. The baselines are the limits, since the vendor's cloud cannot be run here.

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Account } from "../e2e/support/account.ts";
import { PRINCIPAL, School } from "../e2e/support/school.ts";
import { Fleet } from "./fleet.ts";
import { MODEL, REPLY, startInstantVendor } from "./instant.ts";
import { loadDuring } from "./load.ts";
import type { Measure } from "./report.ts";
import { SCALE } from "./rounds.ts";

/** 0.1 makes a short run that a debug build can keep up with. */
const ROBOTS_PER_MODE = Math.ceil(50 * SCALE);
const TURNS_ALONE_PER_MODE = Math.ceil(20 * SCALE);
/** Robots join over the length of one turn, and then all of them talk for this long. */
const [JOINING_MS, TOGETHER_MS] = [6000, 40_000];
const INTERRUPTS_ONE_TURN_IN = 5;

export async function robot(): Promise<Measure[]> {
  await using owned = new AsyncDisposableStack();
  const vendor = owned.adopt(await startInstantVendor(), (it) => it.close());
  // One person owns every robot.
  const limits = { requests_per_minute: 1_000_000, model_calls_per_minute: 1_000_000 };
  const school = owned.adopt(await School.start({ limits }), (it) => it.close());
  await school.addUser(PRINCIPAL);
  // The school's usual address is a relay in this process.
  const { origin } = new URL(await school.program.firstLine());
  const owner = await Account.signIn(origin, PRINCIPAL.name, PRINCIPAL.password);
  const draft = { provider: "custom", baseUrl: `${vendor.origin}/v1`, apiKey: "" };
  await owner.ask("PUT", "/api/admin/vendors/instant", draft);
  for (const ability of ["transcription", "chat", "speech"] as const)
    await owner.pick(ability, { vendorId: "instant", model: MODEL });

  const whole = await packetsOfAnAnswer(await Fleet.bind(owner, 1));
  const scenes = [
    ["alone", await Fleet.bind(owner, 1), takeTurns],
    [`${2 * ROBOTS_PER_MODE} robots`, await Fleet.bind(owner, ROBOTS_PER_MODE), talkTogether],
  ] as const;
  const measures: Measure[] = [];
  for (const [scene, fleet, play] of scenes) {
    console.error(`robot: ${scene}`);
    const load = await loadDuring(school.program, play(fleet));
    for (const measure of [...(await fleet.measures(whole)), ...load])
      measures.push({ ...measure, name: `${scene}, ${measure.name}` });
  }
  return measures;
}

/** With nothing else going on. It also warms the server up. */
async function packetsOfAnAnswer(fleet: Fleet): Promise<number> {
  const caller = await fleet.call(fleet.members[0] ?? assert.fail("no robot"));
  const { sentences, packets } = await caller.turn({ interrupts: false });
  caller.hangUp();
  assert.equal(sentences.join(""), REPLY);
  return packets.length;
}

async function takeTurns(fleet: Fleet): Promise<void> {
  const callers = await Promise.all(fleet.members.map((member) => fleet.call(member)));
  for (let round = 0; round < TURNS_ALONE_PER_MODE; round++)
    for (const caller of callers) await caller.turn({ interrupts: true });
  for (const caller of callers) caller.hangUp();
}

async function talkTogether(fleet: Fleet): Promise<void> {
  const endsAt = performance.now() + JOINING_MS + TOGETHER_MS;
  const talking = fleet.members.map(async (member, index, all) => {
    await delay((JOINING_MS * index) / all.length);
    const caller = await fleet.call(member);
    for (let turn = index; performance.now() < endsAt; turn++)
      await caller.turn({ interrupts: turn % INTERRUPTS_ONE_TURN_IN === 0 });
    caller.hangUp();
  });
  await Promise.all(talking);
}
