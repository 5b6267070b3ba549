// Awkward strings that reach the server in a vendor's reply or inside a file, and its searches for them.

import { randomUUID } from "node:crypto";
import { expect, test } from "@playwright/test";
import type { MuseumImport, Roster, Services } from "../../../ui/src/console/contract.ts";
import { tone, toWav } from "../../doubles/wav.ts";
import type { DesignRun } from "../../host/support/bridge.ts";
import { designed } from "../../host/support/canvas.ts";
import { releaseOf } from "../../host/support/plugins.ts";
import { createWork, review, submitVersion } from "../../host/support/publish.ts";
import { say } from "../../host/support/replies.ts";
import { RobotAgent } from "../../host/support/robot.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import { entriesOf, zipOf } from "../../host/support/zips.ts";
import { AWKWARD, MARK, PRINTABLE, UNPRINTABLE } from "./awkward.ts";
import { ENGINES, type Enclosure, enclose, expectUntroubled } from "./enclosure.ts";
import { newName, PAGE, Records } from "./records.ts";

const ALL = Object.values(AWKWARD);
const LINES = Object.values(PRINTABLE);
const LINE = LINES.join(" ");
const MIXED = `${LINE} ${Object.values(UNPRINTABLE).join(" ").slice(0, 60)}`;

const csvOf = (rows: string[][]) =>
  Buffer.from(
    rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\r\n"),
  );

for (const engine of ENGINES)
  test.describe(`on ${engine}`, { tag: "@slow" }, () => {
    let at: Enclosure;
    test.beforeEach(async () => {
      at = await enclose(engine);
    });
    test.afterEach(async () => {
      await using ended = at;
      expectUntroubled(ended);
    });

    test("the design agent's words are kept", async () => {
      const records = new Records(at, at.admin);
      at.vendor.script([
        designed({
          reply: MIXED,
          extracted: { subject: MIXED },
          question: { text: MIXED, choices: [UNPRINTABLE.nul] },
        }),
      ]);
      const path = `${(await records.workspace()).path}/runs/${(await records.run()).id}?wait=25`;
      expect(await at.admin.ask<DesignRun>("GET", path)).toMatchObject({
        status: "done",
        reply: expect.stringContaining(LINE),
      });
      expect(await records.task()).toMatchObject({ problem: null });
      expect(at.vendor.media.orders[0]?.prompt).toContain(PRINTABLE.shell);
    });

    test("a robot keeps what it heard, said and remembered", async () => {
      const agent = await RobotAgent.create(at.admin, { remembers: true });
      at.vendor.transcript = MIXED;
      at.vendor.script([{ ...say(MIXED), repeats: true }]);
      const trial = await fetch(`${at.school.address}${agent.path}/trials?turnId=first`, {
        method: "POST",
        headers: { authorization: `Bearer ${at.admin.token}`, "content-type": "audio/wav" },
        body: toWav(tone()),
      });
      await trial.text();
      const reply = expect.stringContaining(PRINTABLE.formula);
      expect(await agent.untilTurns(1)).toMatchObject([
        { heard: expect.stringContaining(LINE), reply, problem: null },
      ]);
      await at.admin.fetch("POST", `${agent.path}/memory`);
      await expect.poll(async () => (await agent.overview()).agents[0]?.memory).toContain(LINE);
    });

    test("a vendor's refusal in such words is still explained", async () => {
      for (const status of [400, 402, 404]) {
        at.vendor.script([{ error: { status, body: MIXED } }]);
        const request = { model: SCHOOL_MODEL, messages: [{ role: "user", content: "讲个故事" }] };
        const response = await at.admin.fetch("POST", "/api/gateway/v1/chat/completions", request);
        expect(response.status).toBeLessThan(500);
        expect(await response.json()).toMatchObject({
          message: expect.stringMatching(/\p{sc=Han}.*。/u),
        });
      }
      await at.admin.ask<Services>("GET", "/api/admin/services");
    });

    test("a roster's names are kept, and found without wildcards", async () => {
      const rows = ALL.flatMap((text) => [
        [text, newName(), text, ""],
        ["小明", text, "一班", ""],
        ["小明", newName(), "一班", text],
      ]);
      const sheet = csvOf([["姓名", "学号", "班级", "手机号"], ...rows]);
      const preview = await at.admin.ask<Roster>("POST", "/api/admin/roster/preview", sheet);
      await at.admin.ask("POST", "/api/admin/roster", { rows: preview.rows.map(({ row }) => row) });
      // A roster drops the spaces beside Chinese, and a name is short.
      const names = LINES.filter((text) => text !== PRINTABLE.script);
      await expectFound(at, "/api/admin/people?search=", "name", names);
    });

    test("so are the museum's imports", async () => {
      const sheet = csvOf([["标题", "提示词", "作者"], ...ALL.map((text) => [text, text, text])]);
      const { added, problems } = await at.admin.ask<MuseumImport>(
        "POST",
        "/api/admin/museum/imports?name=a.csv",
        sheet,
      );
      expect(added + problems.length).toBe(ALL.length);
      await expectFound(at, "/api/admin/museum/prompts?query=", "title", LINES);
    });

    test("a lesson, a skill and a work take them in their files, or say why not", async () => {
      for (const text of ALL) {
        const files = { "README.md": `# ${text}\n\n${text}\n`, [`${text}.txt`]: text };
        const lesson = `/api/admin/learning/projects/${randomUUID()}/archive`;
        const outcomes = [
          await at.admin.fetch("PUT", lesson, zipOf(entriesOf(files))),
          await at.admin.fetch(
            "PUT",
            lesson,
            zipOf(entriesOf({ "README.md": files["README.md"] })),
          ),
          await at.admin.fetch(
            "POST",
            "/api/admin/plugins/releases",
            releaseOf(newName(), JSON.stringify(text)),
          ),
          await at.admin.fetch(
            "POST",
            "/api/admin/plugins/releases",
            releaseOf(newName(), "讲解", files),
          ),
        ];
        for (const { status } of outcomes)
          expect.soft([200, 400], text.slice(0, 30)).toContain(status);
        await submitVersion(at.admin, await createWork(at.admin), { ...PAGE, ...files }).catch(
          (refusal) => expect.soft(String(refusal)).toMatch(/: 400 .*\p{sc=Han}/u),
        );
      }
    });

    test("a published work's page shows its title and its author as text", async ({ page }) => {
      const title = `</title>${PRINTABLE.markup}`;
      await at.admin.ask("PUT", "/api/profile", { details: { name: PRINTABLE.markup } });
      const work = await createWork(at.admin, { title, summary: `${title} ${PRINTABLE.script}` });
      const { link } = await review(at.admin, await submitVersion(at.admin, work, PAGE));
      await page.goto(`${link}`);
      expect(await page.title()).toContain(title);
      await expect(page.locator("s, [onerror]")).toHaveCount(0);
    });
  });

/** Searching for each of `texts` finds it. A wildcard finds only what holds that very sign. */
async function expectFound(
  { admin }: Enclosure,
  route: string,
  field: string,
  texts: string[],
): Promise<void> {
  const find = async (query: string) => {
    const { items } = await admin.ask<{ items: Record<string, string>[] }>(
      "GET",
      route + encodeURIComponent(query),
    );
    return items.map((item) => item[field]);
  };
  for (const text of texts) expect.soft(await find(text)).toContain(text);
  for (const query of [`${MARK}%`, `${MARK}_`]) expect.soft(await find(query), query).toEqual([]);
}
