// Schemathesis generates requests from the server's own OpenAPI document.

import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { Loopback } from "../../doubles/loopback.ts";
import { PUPIL } from "../../host/support/app.ts";
import { environment } from "../../real/conda.ts";
import type { Account } from "../support/account.ts";
import { outcomeOf } from "../support/processes.ts";
import { ENGINES, type Enclosure, type Engine, enclose, expectUntroubled } from "./enclosure.ts";
import { METRICS_TOKEN, Samples } from "./samples.ts";

const SEED = process.env.MAKELORE_OPENAPI_SEED ?? "1";
const EXAMPLES = process.env.MAKELORE_OPENAPI_EXAMPLES ?? "10";
/** They turn a student away before reading the request, or do the same for anybody. */
const NOT_FOR_STUDENTS = "^/api/(admin|auth|reviews|robot/borrowers)|/versions/\\{number\\}";
/** The boundary values of each field are the same for anybody, and take most of the time. */
const FOR_STUDENTS = ["--exclude-path-regex", NOT_FOR_STUDENTS, "--phases", "fuzzing"];

interface Outcome {
  operation: string;
  status: number;
  request: string;
}

test("generated requests cause no panic and no 500 @slow", async () => {
  // The first run installs it.
  test.setTimeout(900_000);
  const program = join(environment("schemathesis", [], ["schemathesis==4.32.5"]), "schemathesis");
  const checkOn = async (engine: Engine) => {
    await using at = await enclose(engine, { WORKS_METRICS_TOKEN: METRICS_TOKEN });
    await at.school.addUser({ ...PUPIL, class: "一班" });
    const student = await at.school.signIn(PUPIL);
    await Promise.all([
      check(program, at, `an administrator on ${engine}`, at.admin, []),
      check(program, at, `a student on ${engine}`, student, FOR_STUDENTS),
    ]);
    expectUntroubled(at);
  };
  await Promise.all(ENGINES.map(checkOn));
});

async function check(
  program: string,
  at: Enclosure,
  role: string,
  user: Account,
  filter: string[],
): Promise<void> {
  const [samples, outcomes] = [new Samples(at, user), [] as Outcome[]];
  const hooks = await Loopback.listen(
    createServer({ keepAliveTimeout: 0 }, async (request, response) => {
      const told = (await json(request)) as Outcome;
      if (told.status) outcomes.push(told);
      if (told.status < 300) await samples.succeeded(told.operation);
      try {
        response.end(told.status ? "" : JSON.stringify(await samples.of(told.operation)));
      } catch (error) {
        expect.soft(error, `the sample of ${told.operation}`).toBeUndefined();
        response.writeHead(500).end();
      }
    }),
  );
  const args = [
    ...["--config-file", join(import.meta.dirname, "schemathesis.toml"), "run"],
    ...[`${at.school.address}/api/openapi.json`, "--seed", SEED, "--max-examples", EXAMPLES],
  ];
  const env = {
    SCHEMATHESIS_HOOKS: join(import.meta.dirname, "schemathesis_hooks.py"),
    PYTHONDONTWRITEBYTECODE: "1",
    NO_PROXY: "127.0.0.1",
    TEST_URL: hooks.origin,
    VENDOR_URL: at.vendor.dashScopeUrl,
    SEED,
  };
  const { code, stdout, stderr } = await outcomeOf(
    at.school.computer.start(program, [...args, ...filter], env),
  );
  await hooks.close();

  const byOperation = [...Map.groupBy(outcomes, ({ operation }) => operation)];
  const isSuccess = ({ status }: Outcome) => status < 400;
  const unreached = byOperation
    .filter(([, all]) => !all.some(isSuccess))
    .map(([, [first]]) => first);
  console.log(
    `As ${role}: ${outcomes.length} requests, of which ${outcomes.filter(isSuccess).length} succeeded,`,
    `in ${byOperation.length - unreached.length} of ${byOperation.length} operations.`,
  );
  expect
    .soft(byOperation.flatMap(([, all]) => all.find(({ status }) => status === 500) ?? []))
    .toEqual([]);
  expect.soft(unreached, `operations that never succeeded for ${role}`).toEqual([]);
  expect.soft(code, `${role}: ${stdout}${stderr}`).toBe(0);
}
