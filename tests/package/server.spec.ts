// The server's archive, as a school's technician unpacks and starts it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../e2e/support/fixtures.ts";
import { outcomeOf } from "../e2e/support/processes.ts";
import { PRINCIPAL } from "../e2e/support/school.ts";
import { logIn } from "../e2e/support/steps.ts";
import { SERVER_ARCHIVE } from "./installed.ts";
import { expectOrdinary } from "./isolation.ts";

test("the archive's one program serves its health and the whole console", async ({
  computer,
  page,
}) => {
  const name = basename(SERVER_ARCHIVE, ".tar.gz");
  const folder = join(computer.home, name);
  const before = readdirSync(computer.home);
  execFileSync("tar", ["-xf", SERVER_ARCHIVE, "-C", computer.home]);
  expect(readdirSync(computer.home).filter((it) => !before.includes(it))).toEqual([name]);
  expect(readdirSync(folder)).toEqual(["LICENSE", "THIRD-PARTY-LICENSES.txt", "works-square"]);
  const licences = readFileSync(join(folder, "THIRD-PARTY-LICENSES.txt"), "utf8");
  const needed = [/^axum \d/m, /^react \d/m, /SIL OPEN FONT LICENSE/];
  expect(
    needed.filter((it) => !it.test(licences)),
    "missing licences",
  ).toEqual([]);

  const start = (...args: string[]) =>
    computer.start(join(folder, "works-square"), [...args, "--data-dir", "学校 数据"]);
  const adding = start("user", "add", PRINCIPAL.name, "--role", "admin");
  adding.child.stdin.end(`${PRINCIPAL.password}\n`);
  expect(await outcomeOf(adding)).toMatchObject({ code: 0 });
  const server = start("serve", "--listen", "127.0.0.1:0");
  const address = await server.firstLine();
  expect((await fetch(`${address}/healthz`)).status).toBe(200);

  const html = await (await fetch(`${address}/console/`)).text();
  expect(html, "no frame of the app's launcher comes first").toContain('<div id="root"></div>');
  const answers = new Set<string>();
  page.on("response", (response) =>
    answers.add(`${response.request().resourceType()} ${response.status()}`),
  );
  await page.goto(`${address}/console/`);
  await logIn(page, PRINCIPAL);
  await page.getByRole("navigation", { name: "管理台" }).waitFor();
  await page.evaluate(() => document.fonts.ready.then(() => {}));
  expect([...answers]).toEqual(
    expect.arrayContaining(["script 200", "stylesheet 200", "font 200"]),
  );
  expect([...answers].filter((it) => !/ 20\d$/.test(it))).toEqual([]);
  expectOrdinary([{ pid: server.child.pid ?? 0, args: [server.command] }]);
});
