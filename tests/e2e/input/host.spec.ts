// Awkward strings where the host turns text into a file's name, a command, a query or an export.

import { randomUUID } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { expect, test } from "@playwright/test";
import { stdioDouble } from "../../doubles/mcp/index.ts";
import { textOf } from "../../doubles/model/index.ts";
import { App } from "../../host/support/app.ts";
import { type HostError, refusalOf } from "../../host/support/bridge.ts";
import { Chat } from "../../host/support/chat.ts";
import { png } from "../../host/support/files.ts";
import { assign, running, saveServer } from "../../host/support/mcp.ts";
import { NO_BROWSER, Release } from "../../host/support/publish.ts";
import { bash, say, use, write } from "../../host/support/replies.ts";
import { NOWHERE } from "../support/nowhere.ts";
import { AWKWARD, MARK, PRINTABLE, TRACE } from "./awkward.ts";

const ALL = Object.values(AWKWARD);
const LINES = Object.values(PRINTABLE);
/** What Windows forbids in a name, or takes for a device; and what makes a name read as another. */
const UNFIT_NAME = /[\p{Cc}\\:*?"<>|\u202a-\u202e]|^CON(\.|$)/iu;

let app: App;
test.beforeAll(async () => {
  app = new App();
  await app.open(NO_BROWSER);
});
test.afterAll(() => app[Symbol.asyncDispose]());

test.afterEach(() => {
  const { home, projectsDir } = app.computer;
  const marked = namesIn(dirname(home)).filter((path) => basename(path).includes(MARK));
  expect(
    marked.filter((path) => basename(path) === TRACE),
    "left by a shell",
  ).toEqual([]);
  expect(
    marked.filter((path) => !path.startsWith(projectsDir + sep)),
    "outside projects",
  ).toEqual([]);
  expect(app.host.output).not.toContain("panicked");
});

function namesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) =>
    join(folder, name),
  );
}

/** What `attempt` gives for each string that is not refused. A refusal must blame the input, in Chinese. */
async function takenOf<T>(
  attempt: (text: string) => Promise<T>,
  texts = ALL,
): Promise<Map<string, T>> {
  const taken = new Map<string, T>();
  for (const text of texts) {
    const outcome = attempt(text);
    await outcome.then(
      (value) => taken.set(text, value),
      async () =>
        expect.soft(await refusalOf(outcome), JSON.stringify(text.slice(0, 30))).toMatchObject({
          code: "invalidInput",
          message: expect.stringMatching(/\p{sc=Han}.*。/u),
        } satisfies Partial<Record<keyof HostError, unknown>>),
    );
  }
  expect(taken.size).toBeGreaterThan(0);
  return taken;
}

function expectFit(paths: Iterable<string>, folder: string): void {
  for (const path of paths) {
    expect.soft(existsSync(path) && path.startsWith(folder + sep), path).toBe(true);
    expect.soft(basename(path)).not.toMatch(UNFIT_NAME);
  }
}

test("a name becomes a file's name that every system takes, where it belongs", async () => {
  const { bridge, computer } = app;
  const projects = await takenOf(
    async (name) =>
      (await bridge.call("projects.create", { projectId: randomUUID(), name, parent: null })).path,
  );
  expectFit(projects.values(), computer.projectsDir);

  const { id: projectId, path: folder } = await app.createProject();
  const imported = await takenOf((name) =>
    bridge.upload("files.import", { projectId, folder: null, name }, png()),
  );
  const attached = await takenOf(async (name) => {
    const attachment = await bridge.upload("attachments.upload", { projectId, name }, png(2));
    return bridge.call("attachments.addToProject", { projectId, attachment });
  });
  expectFit(
    [...imported.values(), ...attached.values()].map((path) => join(folder, path)),
    folder,
  );

  await bridge.call("memory.setEnabled", { projectId, enabled: true });
  const cards = await takenOf(async (title) => {
    const lists = { tags: [title], aliases: [title], sourceFiles: [], links: [] };
    const target = { type: "new", seed: randomUUID(), kind: "decision" } as const;
    const id = await bridge.call("memory.save", {
      projectId,
      draft: { target, title, body: title, status: "", ...lists },
    });
    return (
      await bridge.call("memory.list", {
        projectId,
        query: "",
        shelf: "all",
        kind: null,
        limit: 50,
      })
    ).cards.find((card) => card.id === id)?.title;
  });
  expect(LINES.map((title) => cards.get(title))).toEqual(LINES);
  const problems = await bridge.call("memory.problems", { projectId });
  expect(problems.filter(({ isError }) => isError)).toEqual([]);
  expectFit(namesIn(join(folder, ".pmem")), folder);
  await takenOf((query) =>
    bridge.call("memory.list", { projectId, query, shelf: "all", kind: null, limit: 50 }),
  );
});

test("a conversation keeps, finds and exports each string as it is", async () => {
  const { bridge } = app;
  const chat = await app.chat();
  const text = ALL.join(" ");
  await chat.turn(text, say(text));
  const sent = (await chat.model.requests()).at(-1)?.body?.messages.at(-1);
  expect(sent && textOf(sent)).toBe(text);
  expect(await chat.lines()).toEqual([
    expect.stringContaining(text),
    expect.stringContaining(text),
  ]);

  const found = await takenOf((query) => bridge.call("conversations.search", { query }));
  expect(LINES.map((query) => found.get(query)?.[0]?.matched)).toEqual(
    LINES.map((query) => query.split(" ")[0]),
  );
  for (const query of [`${MARK}%`, `${MARK}_`, `${MARK}.*`])
    expect(await bridge.call("conversations.search", { query }), query).toEqual([]);

  const titles = await takenOf(async (title) => {
    await bridge.call("conversations.rename", { ...chat.at, title });
    const page = String(
      await bridge.download("conversations.export", { ...chat.at, format: "html" }),
    );
    expect(page).not.toMatch(/<s>|<img src onerror/);
    return (await chat.summary()).title;
  });
  expect(LINES.map((title) => titles.get(title))).toEqual(LINES);
});

test("a program is given each string as one argument", async () => {
  const { bridge, computer } = app;
  const args = [...LINES, AWKWARD.header];
  const double = stdioDouble();
  const serverId = await saveServer(
    app,
    "demo",
    running({ ...double, args: [...double.args, ...args] }),
  );
  const chat = await app.chat();
  await assign(app, chat, serverId);
  await chat.turn("你好", say("你好"));
  expect(
    app
      .processes((it) => it.args.includes(PRINTABLE.shell))
      .map((it) => it.args.slice(-args.length)),
  ).toEqual([args]);

  const opened = await takenOf(async (text) => {
    const [url, before] = [`${NOWHERE}/?q=${text}`, computer.opened().length];
    await bridge.call("app.openUrl", { url });
    await expect.poll(() => computer.opened().slice(before)).toEqual([new URL(url).href]);
  });
  expect([...opened.keys()]).toContain(PRINTABLE.shell);
  for (const url of [PRINTABLE.shell, "javascript:alert()"])
    await refusalOf(bridge.call("app.openUrl", { url }));
});

test("a folder that is named like a command is worked in, and built @slow", async () => {
  const { bridge } = app;
  const template = await Release.create(app);
  const path = join(app.computer.projectsDir, `${PRINTABLE.shell} '"`);
  cpSync(template.folder, path, { recursive: true });
  const project = await bridge.call("projects.open", { path });
  const { agent, model } = await app.chat();
  const at = { projectId: project.id, conversationId: randomUUID() };
  await bridge.call("projects.saveAgents", { projectId: project.id, save: [agent], remove: [] });
  await bridge.call("conversations.create", { ...at, agentId: agent.id });
  const chat = new Chat(app, { at, folder: path, agent, model });
  await chat.setPermission("full");
  await chat.turn(
    "动手",
    use(write("-n.txt", PRINTABLE.shell), bash("pwd > where.txt")),
    say("好了"),
  );
  expect(readFileSync(chat.path("where.txt"), "utf8")).toBe(`${path}\n`);
  expect(readFileSync(chat.path("-n.txt"), "utf8")).toBe(PRINTABLE.shell);

  const release = new Release(app, project);
  await bridge.call("publish.approveBuild", release.at);
  expect(String(await release.export())).toContain("<script");
});
