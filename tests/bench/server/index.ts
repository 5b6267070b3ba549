// Works Square under a school's load, as one node on SQLite and as two behind nginx on PostgreSQL
// and S3: its lists with one school's data and with ten times that, and then streams on the larger.

import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { Account } from "../../e2e/support/account.ts";
import { Computer } from "../../e2e/support/computer.ts";
import { expectBalanced } from "../../e2e/support/ledger.ts";
import { PRINCIPAL } from "../../e2e/support/school.ts";
import type { Measure } from "../report.ts";
import { SCALE } from "../rounds.ts";
import { Client } from "./client.ts";
import { listMeasures, readLists, worstOfEach } from "./lists.ts";
import { Site } from "./sites.ts";
import { burst, crowd, logins, NONE, steady } from "./streams.ts";
import { CLASS_SIZE, idOf, isStudent, startOf, termOf, usernameOf } from "./term.ts";
import { MODEL } from "./vendor.ts";

const scaled = (count: number) => Math.ceil(count * SCALE);
const SCHOOL = scaled(1000 / CLASS_SIZE) * CLASS_SIZE;
const [CROWD, STREAMS, LOGINS] = [scaled(1000), scaled(200), scaled(50)];
const FOUR_WEEKS = 28 * 86_400;

type Say = (step: string) => void;

export async function server(): Promise<Measure[]> {
  await using owned = new AsyncDisposableStack();
  const computer = owned.adopt(new Computer(), (it) => it.dispose());
  const vendor = computer.start(process.execPath, [join(import.meta.dirname, "vendor.ts")]);
  const vendorUrl = `${await vendor.firstLine()}/v1`;
  const [measures, startedAt] = [[] as Measure[], performance.now()];
  for (const [name, open] of Object.entries({ SQLite: Site.onSqlite, cluster: Site.asCluster })) {
    const say: Say = (step) =>
      console.error(
        `server, ${Math.round((performance.now() - startedAt) / 1000)} s: ${name}, ${step}`,
      );
    await using parts = new AsyncDisposableStack();
    const site = await open(parts);
    await furnish(site, vendorUrl);
    const found = [...(await lists(site, say)), ...(await streams(site, vendorUrl, say))];
    // The headline is the single node's, which most schools run.
    const ranked = found.map((one) => ({
      ...one,
      isHeadline: one.isHeadline && name === "SQLite",
    }));
    measures.push(...under(name, ranked));
  }
  return measures;
}

function under(heading: string, measures: Measure[]): Measure[] {
  return measures.map((measure) => ({ ...measure, name: `${heading}, ${measure.name}` }));
}

async function furnish({ origin }: Site, baseUrl: string): Promise<void> {
  const admin = await Account.signIn(origin, PRINCIPAL.name, PRINCIPAL.password);
  await admin.ask("PUT", `/api/admin/vendors/${MODEL}`, {
    provider: "custom",
    baseUrl,
    apiKey: "",
  });
  await admin.pick("chat", { vendorId: MODEL, model: MODEL });
  // The first look at each brings its starter content.
  for (const path of ["/api/plugins", "/api/learning/projects"]) await admin.ask("GET", path);
}

async function lists(site: Site, say: Say): Promise<Measure[]> {
  const now = Math.floor(Date.now() / 1000);
  const growAndRead = async (from: number, people: number) => {
    say(`storing a term of ${people} people`);
    await site.fill(termOf(from, people, now));
    say("reading the lists");
    const username = usernameOf(people - CLASS_SIZE);
    return readLists(site.origin, { time: startOf(now) + FOUR_WEEKS, username });
  };
  const [usual, tenfold] = [await growAndRead(0, SCHOOL), await growAndRead(SCHOOL, 10 * SCHOOL)];
  console.log(`\n${worstOfEach(usual, tenfold)}\n`);
  const kibEach = (await site.store.bytes()) / 1024 / (10 * SCHOOL);
  return [
    ...listMeasures(usual, tenfold),
    { name: "database, a person (KiB)", samples: [kibEach] },
  ];
}

async function streams(site: Site, vendorUrl: string, say: Say): Promise<Measure[]> {
  const students = [...Array(10 * SCHOOL).keys()].filter(isStudent);
  const tokens = await gatewayTokens(site, students.slice(0, CROWD));
  const [some, names] = [tokens.slice(0, STREAMS), students.slice(-LOGINS).map(usernameOf)];
  using gateway = new Client(`${site.origin}/api/gateway/v1`);
  using direct = new Client(vendorUrl);
  const stage = { site, gateway, direct };
  const scenes = {
    [`${CROWD} at once`]: () => crowd(stage, tokens),
    [`${STREAMS} streams`]: () => steady(stage, some),
    [`${LOGINS} logins`]: () => logins(stage, some, names),
    [`${STREAMS} in one instant`]: () => burst(stage, some),
  };
  const measures: Measure[] = [];
  for (const [scene, play] of Object.entries(scenes)) {
    say(scene);
    const found = await play();
    const failures = [...gateway.failures.splice(0), ...direct.failures.splice(0)];
    for (const failure of new Set(failures)) say(`a call failed: ${failure}`);
    const errors = { name: "errors", samples: [failures.length], target: NONE };
    measures.push(...under(scene, [errors, ...found]));
  }
  say("checking the ledger");
  return [...measures, ...(await ledger(site, gateway.calls))];
}

/** Their sessions are stored already, since a thousand password hashes would take a minute. */
async function gatewayTokens({ origin, store }: Site, students: number[]): Promise<string[]> {
  const sessions = students.map((person) => ({ person, token: `wsa_${randomUUID()}` }));
  const until = Math.floor(Date.now() / 1000) + 900;
  await store.execute(
    sessions.map(({ person, token }) => {
      const hash = createHash("sha256").update(token).digest("hex");
      return `UPDATE sessions SET access_hash = '${hash}', access_expires_at = ${until} WHERE id = '${idOf("session", person)}'`;
    }),
  );
  const tokens: string[] = [];
  for (const { token } of sessions) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${origin}/api/gateway/token`, { method: "POST", headers });
    if (!response.ok) throw new Error(`No gateway token: ${await response.text()}`);
    tokens.push((await response.json()).token);
  }
  return tokens;
}

async function ledger({ store }: Site, calls: number): Promise<Measure[]> {
  const flaws = await expectBalanced(store.query, 60_000).then(
    () => 0,
    (error) => {
      console.error(error);
      return 1;
    },
  );
  const [paid] = await store.query<{ calls: number }>(
    `SELECT COUNT(*) AS calls FROM charges WHERE model = '${MODEL}' AND state = 'settled' AND amount > 0`,
  );
  const difference = Math.abs(calls - Number(paid?.calls));
  return [
    { name: "ledger out of balance", samples: [flaws], target: NONE },
    { name: "calls not charged exactly once", samples: [difference], target: NONE },
  ];
}
