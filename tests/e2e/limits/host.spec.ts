// The host refuses what is beyond a limit in words, in little memory, and goes on answering.

import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { expect } from "@playwright/test";
import { Loopback } from "../../doubles/loopback.ts";
import type { App } from "../../host/support/app.ts";
import { type HostError, refusalOf } from "../../host/support/bridge.ts";
import { png, putFiles } from "../../host/support/files.ts";
import { http, running, saveServer } from "../../host/support/mcp.ts";
import { read, say, use } from "../../host/support/replies.ts";
import { zipOf } from "../../host/support/zips.ts";
import {
  blackPng,
  MIB,
  overlapping,
  pictureBombs,
  pngWithSwollenProfile,
  swollen,
  tangledMarkdown,
  tangledYaml,
} from "./bombs.ts";
import { confinedApp, expectLittleMemory, SLOW, test } from "./confined.ts";

function expectAdvice(error: HostError | null | undefined): string {
  expect(error).toMatchObject({ message: expect.stringContaining("请") });
  expect(error?.code).not.toBe("internal");
  return error?.message ?? "";
}

const adviceOf = async (call: Promise<unknown>) => expectAdvice(await refusalOf(call));

/** More than the ceiling on memory. */
const HUGE = 300 * MIB;

/** It takes no room on the disk. */
function putHuge(folder: string, name: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, "");
  truncateSync(path, HUGE);
  return path;
}

function saved(app: App, bytes: Buffer): string {
  const path = join(app.folder("下载"), `${randomUUID()}.zip`);
  writeFileSync(path, bytes);
  return path;
}

test.describe("pictures", () => {
  type Door = (app: App, projectId: string, bytes: Buffer) => Promise<unknown>;
  const attach: Door = ({ bridge }, projectId, bytes) =>
    bridge.upload("attachments.upload", { projectId, name: "图.png" }, bytes);
  const DOORS: Record<string, Door> = {
    "a message": attach,
    "an agent's avatar": ({ bridge }, projectId, bytes) =>
      bridge.upload("attachments.uploadAvatar", { projectId }, bytes),
    "the user's avatar": ({ bridge }, _, bytes) => bridge.upload("profile.setAvatar", null, bytes),
  };
  for (const [place, send] of Object.entries(DOORS))
    test(
      `${place} takes a picture, and no bomb of several at once`,
      place === "a message" ? {} : SLOW,
      async ({ app }) => {
        const { id } = await app.createProject();
        await send(app, id, png(8));
        const refusals = Object.entries(pictureBombs()).map(([title, bomb]) =>
          test.step(title, () => adviceOf(send(app, id, bomb))),
        );
        await Promise.all(refusals);
      },
    );

  test("a colour profile of 480 MB is not unpacked", SLOW, async ({ app }) => {
    await attach(app, (await app.createProject()).id, pngWithSwollenProfile());
  });

  test("six photos of 64 megapixels at once take turns", SLOW, async () => {
    await using app = await confinedApp();
    const [{ id }, photo] = [await app.createProject(), blackPng([9248, 6936], "rgb")];
    await Promise.all(
      Object.values(DOORS).flatMap((send) => [1, 2].map(() => send(app, id, photo))),
    );
    expectLittleMemory(app.host, 640);
  });
});

test.describe("a project from a classmate", () => {
  for (const name of ["project.json", "conversations.json"])
    test(`opens although ${name} is huge`, async ({ app }) => {
      const path = app.folder(randomUUID());
      putHuge(path, `.makelore/${name}`);
      const { id: projectId } = await app.bridge.call("projects.open", { path });
      const { problems } = await app.bridge.read("projects.watch", { projectId });
      expect(expectAdvice(problems[0])).toContain(name);
    });

  test("opens and is searched although a history is one huge line", SLOW, async ({ app }) => {
    const [path, conversationId] = [app.folder(randomUUID()), randomUUID()];
    putHuge(path, `.makelore/sessions/${conversationId}.jsonl`);
    const { id: projectId } = await app.bridge.call("projects.open", { path });
    const { conversations } = await app.bridge.read("projects.watch", { projectId });
    expect(conversations).toMatchObject([{ id: conversationId }]);
    await app.bridge.read("conversations.watch", { projectId, conversationId });
    expect(await app.bridge.call("conversations.search", { query: "没有这句话" })).toEqual([]);
    await app.bridge.call("projects.forget", { projectId });
  });

  test("its huge files are listed, and never read whole", async ({ app }) => {
    const { id: projectId, path: folder } = await app.createProject();
    const attachmentId = `${"0".repeat(32)}.png`;
    for (const name of [
      "录像.png",
      "作文.docx",
      "package.json",
      `.makelore/attachments/${attachmentId}`,
    ])
      putHuge(folder, name);
    const { bridge } = app;
    const { items } = await bridge.call("deliverables.list", { projectId });
    expect(items.map(({ size }) => size)).toEqual([HUGE, HUGE]);
    const film = { projectId, path: "录像.png" };
    expect(await bridge.call("files.preview", film)).toMatchObject({ size: HUGE });
    expect(await adviceOf(bridge.download("files.read", film))).toContain("64 MB");
    await adviceOf(bridge.call("deliverables.outline", { projectId, path: "作文.docx" }));
    await adviceOf(bridge.download("attachments.read", { projectId, attachmentId }));
    await bridge.read("publish.watch", { projectId });
  });

  test("of its cards, a huge one is reported and tangled ones are read", SLOW, async ({ app }) => {
    const { id: projectId, path } = await app.createProject();
    await app.bridge.call("memory.setEnabled", { projectId, enabled: true });
    const knots = tangledYaml().map((yaml, index) => [
      `.pmem/risks/${index}.md`,
      `---\nid: risk.knot${index}\ntype: risk\n${yaml}\n---\n# 打结\n${tangledMarkdown(10_000).join("\n\n")}`,
    ]);
    putFiles(path, Object.fromEntries(knots));
    putHuge(path, ".pmem/risks/huge.md");
    putHuge(path, ".pmem/config.json");
    for (const index of knots.keys())
      await app.bridge.call("memory.card", { projectId, id: `risk.knot${index}` });
    expect(await app.bridge.call("memory.problems", { projectId })).toContainEqual(
      expect.objectContaining({ file: ".pmem/risks/huge.md" }),
    );
  });
});

test("an agent reads neither a huge file nor a bomb", SLOW, async ({ app }) => {
  const chat = await app.chat({ vision: true });
  putHuge(chat.folder, "日志.txt");
  putFiles(chat.folder, {
    "炸弹.png": blackPng([20_000, 20_000], "grey"),
    "空行.txt": "\n".repeat(24 * MIB),
  });
  const steps = ["日志.txt", "炸弹.png", "空行.txt"].map(read);
  const lines = await chat.turn("看看", use(...steps), say("看完了"));
  expect(lines.map((line) => line.includes("failed"))).toEqual([true, true, false, false]);
});

test("answers in tangled Markdown are exported", SLOW, async ({ app }) => {
  const chat = await app.chat();
  for (const answer of tangledMarkdown(40_000)) await chat.turn("打个结", say(answer));
  for (const format of ["html", "markdown"] as const) {
    const exported = await app.bridge.download("conversations.export", { ...chat.at, format });
    expect(exported.toString().match(/打个结/g)?.length).toBeGreaterThanOrEqual(5);
  }
});

test.describe("ZIPs", () => {
  const inspect = (app: App, bytes: Buffer) =>
    app.bridge.call("projects.inspectZip", { source: { type: "path", path: saved(app, bytes) } });

  test("importing counts each name of one body", async ({ app }) => {
    const bomb = overlapping(swollen("a", 64), 33, String);
    expect(await adviceOf(inspect(app, bomb))).toContain("2 GB");
  });

  test("a backup's manifest of 1 GB is not unpacked", SLOW, async ({ app }) => {
    const path = saved(app, zipOf([swollen("makelore-backup.json", 1024)]));
    await adviceOf(app.bridge.call("backup.inspect", { path }));
  });

  test("nor is a document's text", SLOW, async ({ app }) => {
    const { id: projectId, path } = await app.createProject();
    putFiles(path, { "作文.docx": zipOf([swollen("word/document.xml", 1024)]) });
    const outline = app.bridge.call("deliverables.outline", { projectId, path: "作文.docx" });
    expect(await outline).toEqual([[]]);
  });

  test("a million entries are not listed", SLOW, async ({ app }) => {
    const crowd = overlapping({ name: "a" }, 1_000_000, String);
    const { id: projectId, path } = await app.createProject();
    putFiles(path, { "作文.docx": crowd });
    await adviceOf(inspect(app, crowd));
    await adviceOf(app.bridge.call("deliverables.outline", { projectId, path: "作文.docx" }));
  });

  test("nor are two million of a backup, which may have one", SLOW, async () => {
    await using app = await confinedApp();
    const path = saved(app, overlapping({ name: "a" }, 2_000_000, String));
    await adviceOf(app.bridge.call("backup.inspect", { path }));
    expectLittleMemory(app.host, 640);
  });

  test("a saved project is restored no further than it claims", SLOW, async () => {
    await using app = await confinedApp();
    const school = await app.startSchool();
    const pupil = { name: "小红", password: "battery-staple" };
    await school.addUser(pupil);
    await app.signIn(pupil, school.address);
    const account = await school.signIn(pupil);
    const BOMBS = {
      撒谎: zipOf([{ ...swollen("项目/a", 64), size: 10 }]),
      // It only claims so much, lest a host without the limit fill the disk.
      巨大: overlapping({ name: "a", content: "a", size: 2 ** 31 }, 50, (index) => `项目/${index}`),
    };
    for (const [name, bomb] of Object.entries(BOMBS)) {
      const path = `/api/saved-projects?${new URLSearchParams({ name, replaces: "" })}`;
      const { id: savedId } = await account.ask<{ id: string }>("PUT", path, bomb);
      expectAdvice(await app.bridge.subscribe("school.restore", { savedId }).ended());
      expect(existsSync(join(app.computer.projectsDir, name))).toBe(false);
    }
  });
});

test.describe("a reply with no end", () => {
  async function withEndless(type: string, start: string, use: (origin: string) => Promise<void>) {
    const server = createServer((_, response) => {
      const letters = Buffer.alloc(MIB, "a");
      const endless = function* () {
        for (yield start; ; ) yield letters;
      };
      Readable.from(endless()).pipe(response.writeHead(200, { "content-type": type }));
    });
    const loopback = await Loopback.listen(server);
    await use(loopback.origin).finally(() => loopback.close());
  }

  async function expectMcpFails(app: App, transport: Parameters<typeof saveServer>[2]) {
    const serverId = await saveServer(app, "没完没了", transport);
    await adviceOf(app.bridge.call("mcp.test", { serverId }));
    await app.bridge.call("mcp.remove", { serverId });
  }

  const shell = (script: string) => running({ command: "sh", args: ["-c", script] });

  test("from an MCP server's output", ({ app }) =>
    expectMcpFails(app, shell("head -c 400M /dev/zero")));

  test("from an MCP server's errors", SLOW, ({ app }) =>
    expectMcpFails(app, shell("head -c 400M /dev/zero >&2")),
  );

  for (const [type, start] of [
    ["application/json", '{"a":"'],
    ["text/event-stream", "data: "],
  ] as const)
    test(`from an MCP server, as ${type}`, SLOW, ({ app }) =>
      withEndless(type, start, (origin) => expectMcpFails(app, http(origin))),
    );

  test("from an address that is typed as the school's", SLOW, async () => {
    await using app = await confinedApp();
    await app.bridge.call("account.logout", null);
    await withEndless("application/json", '{"id":"', async (address) => {
      await adviceOf(app.bridge.call("account.chooseServer", { address }));
    });
    expectLittleMemory(app.host);
  });
});
