// Works Square refuses what is beyond a limit in words, in little memory, and goes on serving.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import { png } from "../../host/support/files.ts";
import { createWork, sha256 } from "../../host/support/publish.ts";
import { entriesOf, STORED, zipOf } from "../../host/support/zips.ts";
import type { Account } from "../support/account.ts";
import {
  blackPng,
  MIB,
  oldWorkbook,
  overlapping,
  pictureBombs,
  pngWithSwollenProfile,
  rowOf,
  swollen,
  tangledMarkdown,
  tangledYaml,
  wideRows,
  workbook,
} from "./bombs.ts";
import { confinedSchool, expectLittleMemory, SLOW, test } from "./confined.ts";

type Door = (admin: Account, bytes: Buffer) => Promise<unknown>;

/** The message of a refusal that blames the request, and says what to do. */
async function refusalOf(request: Promise<unknown>): Promise<string> {
  const outcome = await request.then(() => "accepted", String);
  expect(outcome).toMatch(/: (400|401|413) \{.*请/);
  return JSON.parse(outcome.slice(outcome.indexOf("{"))).message;
}

/** Like `Account.ask`, for a form or for JSON that is already text. */
async function sendRaw(admin: Account, method: string, path: string, body: string | FormData) {
  const headers = new Headers({ authorization: `Bearer ${admin.token}` });
  if (typeof body === "string") headers.set("content-type", "application/json");
  const response = await fetch(admin.address + path, { method, headers, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
}

async function newWorkspace(admin: Account): Promise<string> {
  const path = `/api/canvas/workspaces/${randomUUID()}`;
  await admin.ask("PUT", path, { name: "海报" });
  return path;
}

const toCanvas: Door = async (admin, bytes) =>
  admin.ask("PUT", `${await newWorkspace(admin)}/assets/${randomUUID()}?name=a.png`, bytes);

const toRoster: Door = (admin, bytes) => admin.ask("POST", "/api/admin/roster/preview", bytes);

const toPlugins: Door = (admin, bytes) => admin.ask("POST", "/api/admin/plugins/releases", bytes);

async function toLearning(admin: Account, bytes: Buffer) {
  const path = `/api/admin/learning/projects/${randomUUID()}`;
  type Record = { coverId: string | null; warnings: string[] };
  return { path, ...(await admin.ask<Record>("PUT", `${path}/archive?name=a.zip`, bytes)) };
}

/** An import reports a bad file instead of refusing it. Here that counts as a refusal. */
function toMuseum(name: string): Door {
  return async (admin, bytes) => {
    type Report = { added: number; problems: object[] };
    const report = await admin.ask<Report>("POST", `/api/admin/museum/imports?name=${name}`, bytes);
    if (report.added === 0) throw new Error(`import: 400 ${JSON.stringify(report.problems[0])}`);
  };
}

/** The listing has the archive's own hash, so that the server goes on to open it. */
const toWorks: Door = async (admin, bytes) => {
  const listing = { bytes: bytes.length, sha256: sha256(bytes), files: [] };
  const manifest = { format: 1, source: listing, build: listing };
  const form = new FormData();
  form.append("submission", JSON.stringify({ operationId: randomUUID(), number: 1, manifest }));
  form.append("source", new Blob([new Uint8Array(bytes)]));
  const { id } = await createWork(admin);
  return sendRaw(admin, "POST", `/api/projects/${id}/versions`, form);
};

const PICTURE_DOORS: Record<string, Door> = {
  Canvas: toCanvas,
  "a work's cover": (admin, bytes) => createWork(admin, {}, bytes),
  async "a lesson's cover"(admin, bytes) {
    const { path } = await toLearning(admin, zipOf(entriesOf({ "README.md": "# 课" })));
    return admin.ask("PUT", `${path}/cover`, bytes);
  },
  async "a museum prompt"(admin, bytes) {
    const path = `/api/admin/museum/prompts/${randomUUID()}`;
    await admin.ask("PUT", path, { revision: 0, title: "猫", prompt: "一只猫", medium: "image" });
    return admin.ask("PUT", `${path}/picture`, bytes);
  },
  "a museum import": (admin, bytes) =>
    toMuseum("a.zip")(admin, zipOf(entriesOf({ "猫.txt": randomUUID(), "猫.png": bytes }))),
};

test.describe("a body one byte too large is refused, with the limit", () => {
  const check = (bytes: number, method: string, path: string) =>
    test(`${method} ${path}`, async ({ admin }) => {
      const refusal = await refusalOf(sendRaw(admin, method, path, " ".repeat(bytes + 1)));
      expect(refusal).toContain(bytes < MIB ? `${bytes >> 10} KB` : `${bytes / MIB} MB`);
    });
  check(16 << 10, "POST", "/api/auth/login");
  check(MIB, "POST", "/api/admin/people");
  check(5 * MIB, "POST", "/api/admin/roster/preview");
  check(7 * MIB, "POST", "/api/speech/transcriptions?module=code");
  check(8 * MIB, "PUT", "/api/profile");
  check(8 * MIB, "POST", "/api/admin/plugins/releases");
  check(20 * MIB, "PUT", "/api/admin/museum/prompts/a/picture");
  check(32 * MIB, "POST", "/api/gateway/v1/chat/completions");
});

test.describe("JSON", () => {
  const check = (title: string, messages: () => string) =>
    test(title, async ({ admin }) => {
      const body = `{"model":"m","messages":${messages()}}`;
      const send = () => sendRaw(admin, "POST", "/api/gateway/v1/chat/completions", body);
      await Promise.all([refusalOf(send()), refusalOf(send())]);
    });
  check("nested 100,000 deep", () => "[".repeat(100_000) + "]".repeat(100_000));
  check("of 500,001 values", () => `[${"0,".repeat(500_000)}0]`);
  check("of two million objects", () => `[${'{"":0},'.repeat(2_000_000)}0]`);
});

test.describe("pictures", () => {
  for (const [place, send] of Object.entries(PICTURE_DOORS))
    test(
      `${place} takes a picture, and no bomb of several at once`,
      place === "Canvas" ? {} : SLOW,
      async ({ admin }) => {
        await send(admin, png(8));
        const refusals = Object.entries(pictureBombs()).map(([title, bomb]) =>
          test.step(title, () => refusalOf(send(admin, bomb))),
        );
        await Promise.all(refusals);
      },
    );

  test("a bomb in a lesson's ZIP does not become its cover", SLOW, async ({ admin }) => {
    const coverOf = async (cover: Buffer) =>
      (await toLearning(admin, zipOf(entriesOf({ "封面.png": cover })))).coverId;
    expect(await coverOf(png(8))).not.toBeNull();
    for (const bomb of Object.values(pictureBombs())) expect(await coverOf(bomb)).toBeNull();
  });

  test("a colour profile of 480 MB is not unpacked", SLOW, async ({ admin }) => {
    await toCanvas(admin, pngWithSwollenProfile());
  });

  test("six photos of 64 megapixels at once take turns", SLOW, async () => {
    await using school = await confinedSchool();
    const [admin, photo] = [await school.admin(), blackPng([9248, 6936], "rgb")];
    await Promise.all(Array.from({ length: 6 }, () => toCanvas(admin, photo)));
    expectLittleMemory(school.program, 512);
  });
});

test.describe("ZIPs", () => {
  const BOMBS: Record<string, () => Buffer> = {
    "a file of 1 GB": () => zipOf([swollen("a.txt", 1024)]),
    "a file of 1 GB that claims 10 bytes": () => zipOf([{ ...swollen("a.txt", 1024), size: 10 }]),
    "900 files of 19 MB with one body": () =>
      overlapping(swollen("a.txt", 19), 900, (index) => `${index}.txt`),
  };
  const DOORS = { plugins: toPlugins, works: toWorks, "the museum": toMuseum("a.zip") };
  for (const [place, send] of Object.entries(DOORS))
    for (const [title, bomb] of Object.entries(BOMBS))
      test(`${place}: ${title}`, send === toPlugins ? {} : SLOW, async ({ admin }) => {
        await refusalOf(send(admin, bomb()));
      });

  const CROWDS: [string, Door, number][] = [
    ["plugins", toPlugins, 150_000],
    ["works", toWorks, 550_000],
    ["the museum", toMuseum("a.zip"), 1_000_000],
    ["Learning", toLearning, 1_000_000],
  ];
  for (const [place, send, count] of CROWDS)
    test(`${place}: ${count} entries`, SLOW, async ({ admin }) => {
      await refusalOf(send(admin, overlapping({ name: "a" }, count, String)));
    });

  test("a large one that is cut short is not taken for a crowd", SLOW, async ({ admin }) => {
    const cut = zipOf([
      { name: "a.mp4", content: Buffer.alloc(26 * MIB), method: STORED },
    ]).subarray(0, 25 * MIB);
    for (const send of [toLearning, toMuseum("a.zip")])
      expect(await refusalOf(send(admin, cut))).toMatch(/完整|损坏/);
  });

  test(
    "Learning keeps a bomb packed, and warns that Code would refuse it",
    SLOW,
    async ({ admin }) => {
      const bomb = overlapping(swollen("a", 64), 100, (index) => `${index}.bin`);
      expect((await toLearning(admin, bomb)).warnings.join()).toContain("2 GB");
      const readme = swollen("README.md", 1024);
      expect(await refusalOf(toLearning(admin, zipOf([readme])))).toContain("README");
    },
  );
});

test.describe("tables", () => {
  test("the workbooks that the bombs are made from can be read", async ({ admin }) => {
    for (const [book, name] of [
      [workbook([rowOf(2), 1]), "小明"],
      [oldWorkbook([1, 0]), "12"],
    ] as const)
      expect(await toRoster(admin, book)).toMatchObject({ rows: [{ row: { name } }] });
  });

  const BOMBS: Record<string, () => Buffer> = {
    "20,001 rows": () => workbook([rowOf(1), 20_000]),
    "a text of 1 GB": () => workbook([rowOf(2), 1], { text: ["a".repeat(MIB), 1024] }),
    "one long text in 30,000 cells": () => workbook([rowOf(200), 150], { text: ["a", 32_000] }),
    "1,000 sheets that are one": () => workbook([wideRows(100), 1], { sheets: 1000 }),
    "two cells far apart in an XLS": () => oldWorkbook([65_535, 1500]),
    "two cells in the corners of an XLS": () => oldWorkbook([65_535, 255]),
  };
  for (const [place, send] of Object.entries({ roster: toRoster, museum: toMuseum("a.xlsx") }))
    for (const [title, bomb] of Object.entries(BOMBS))
      test(`${place}: ${title}`, send === toRoster ? {} : SLOW, async ({ admin }) => {
        await refusalOf(send(admin, bomb()));
      });

  test("a roster of 200 lists side by side", SLOW, async ({ admin }) => {
    const csv = `${"姓名,".repeat(200)}\n${`${"a,".repeat(200)}\n`.repeat(12_000)}`;
    expect(await refusalOf(toRoster(admin, Buffer.from(csv)))).toMatch(/5,?000/);
  });

  test("an import of JSON with nine million values", async ({ admin }) => {
    const json = `[${"0,".repeat(9_000_000)}0]`;
    await refusalOf(toMuseum("a.zip")(admin, zipOf(entriesOf({ "a.json": json }))));
  });
});

test.describe("what a user can pile up", () => {
  const sync = (account: Account, count: number, text: string) => {
    const observations = Array.from({ length: count }, () => ({
      ...{ conversationId: randomUUID(), projectName: "作业", title: "提问" },
      messages: [{ fromUser: true, text }],
    }));
    return account.ask("PUT", "/api/profile", { observations });
  };
  const check = (title: string, [rounds, count, length]: [number, number, number], limit: RegExp) =>
    test(title, SLOW, async () => {
      await using school = await confinedSchool();
      const admin = await school.admin();
      for (let round = 0; round < rounds; round++) await sync(admin, count, "a".repeat(length));
      expect(await refusalOf(sync(admin, 1, "a".repeat(length)))).toMatch(limit);
      expectLittleMemory(school.program);
    });
  check("10,000 conversations", [10, 1000, 1], /10,?000/);
  check("200 MB of questions", [28, 1, 7 * MIB], /200 MB/);
});

test("a README may be as tangled as it is long", SLOW, async ({ admin }) => {
  for (const readme of tangledMarkdown(99_000)) {
    await toLearning(admin, zipOf(entriesOf({ "README.md": readme })));
  }
});

test("a skill with tangled YAML is read line by line instead", SLOW, async ({ admin }) => {
  for (const [index, yaml] of tangledYaml().entries()) {
    const skill = `---\nname: knot-${index}\ndescription: 打结\n${yaml}\n---\n照着做。`;
    expect(await toPlugins(admin, Buffer.from(skill))).toMatchObject({
      release: { summary: "打结" },
    });
  }
});
