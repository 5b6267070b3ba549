// Disks that fill up or turn read-only: under the projects, the app's data, and the school's server.

import { cpSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test as base, expect } from "@playwright/test";
import { CREDENTIALS, PUPIL } from "../../host/support/app.ts";
import { fillSlots } from "../../host/support/canvas.ts";
import { AppOnDisks, NO_MOUNTS } from "../../host/support/disks.ts";
import { NO_BROWSER } from "../../host/support/publish.ts";
import { say } from "../../host/support/replies.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import { PRICE, VIDEO } from "../../host/support/workspace.ts";
import { Account } from "../support/account.ts";
import { filesIn } from "../support/computer.ts";
import { saveScreen } from "../support/fixtures.ts";
import { expectBalanced } from "../support/ledger.ts";
import { outcomeOf } from "../support/processes.ts";
import { addUser, PRINCIPAL } from "../support/school.ts";
import { composer, openCode } from "../support/steps.ts";
import { type Chore, complaintOf, failureIn, longText, setUpChores } from "./chores.ts";
import { showApp } from "./footprint.ts";

type Fault = "full" | "read-only";
type Place = "projects" | "data" | "server";
type Scene = Awaited<ReturnType<typeof setUpScene>>;

const BLOCK = 4096;
const ABOUT_THE_DISK = /请.*磁盘|磁盘.*满.*请/;
/** The host's files and folders that are not in place yet, and the file store's. */
const TEMPORARY = /(^|\/)(\.makelore-|\.tmp)|#\d+$/;

/** Each says what is wrong and what to do, and blames nothing else. */
const ADVICE: Record<Place, Record<Fault, RegExp>> = {
  projects: {
    full: /(磁盘已满。请|请确认.*磁盘还有空间)/,
    "read-only": /只读.*请(?!.*--)|请确认.*可以写入/,
  },
  data: { full: /(磁盘已满。请|请确认.*磁盘还有空间)/, "read-only": /只读.*请/ },
  server: { full: /服务器.*请.*(重试|再试|管理员)/, "read-only": /服务器.*请.*(重试|再试|管理员)/ },
};

async function setUpScene(app: AppOnDisks) {
  const { computer } = app;
  const serverDir = app.folder("学校的 服务器");
  for (const user of [PRINCIPAL, PUPIL]) await addUser(computer, serverDir, user);
  const disks = await app.mount(serverDir);
  const args = ["serve", "--data-dir", serverDir, "--listen", "127.0.0.1:0"];
  const server = disks.start(computer.program("works-square"), args);
  const address = new URL(await server.firstLine()).origin;
  const [admin, vendor] = await Promise.all([
    Account.signIn(address, PRINCIPAL.name, PRINCIPAL.password),
    app.startVendor(),
    app.serve(NO_BROWSER),
  ]);
  await Promise.all([fillSlots(admin, vendor), app.signIn(PUPIL, address)]);
  const folders = { projects: computer.projectsDir, data: computer.dataDir, server: serverDir };
  const inside = (path: string) => disks.inside(path);

  /** From a copy, since SQLite would follow the link that leads inside, and end up outside. */
  const query = (file: string, sql: string) => {
    const copy = join(mkdtempSync(join(computer.home, "copy-")), "db");
    for (const suffix of ["", "-wal"]) cpSync(inside(file + suffix), copy + suffix);
    using database = new DatabaseSync(copy, { readBigInts: true });
    return database.prepare(sql).all();
  };
  const chores = await setUpChores({ app, admin, vendor, inside });
  return { ...chores, app, admin, disks, folders, server, vendor, query };
}

/** Every file opens, none is half-written, and the ledger balances. */
async function expectSound({ disks, folders, query }: Scene): Promise<void> {
  await expectBalanced((sql) => query(join(folders.server, "works.db"), sql));
  for (const folder of Object.values(folders)) {
    const names = readdirSync(disks.inside(folder), { recursive: true, encoding: "utf8" });
    expect.soft(names.filter((name) => TEMPORARY.test(name))).toEqual([]);
    for (const name of names.filter((name) => name.endsWith(".db-wal"))) {
      const verdict = query(join(folder, name.replace(/-wal$/, "")), "PRAGMA integrity_check");
      expect.soft(verdict, name).toEqual([{ integrity_check: "ok" }]);
    }
    for (const [path, bytes] of filesIn(disks.inside(folder))) {
      if (path.endsWith(".json")) expect.soft(() => JSON.parse(`${bytes}`), path).not.toThrow();
    }
  }
}

/** Tries a chore on a bad disk, and again on the mended one if it failed. Gives the complaint. */
async function check(scene: Scene, place: Place, fault: Fault, chore: Chore, room = 0) {
  const [folder, label] = [scene.folders[place], `${chore}, ${place} ${fault}, room ${room}`];
  const attempt = await scene.chores[chore]();
  const mend =
    fault === "full" ? scene.disks.fill(folder, room) : await scene.disks.protect(folder);
  const complaint = await attempt.run();
  await mend();
  if (complaint !== undefined) {
    expect.soft(complaint, label).toMatch(ADVICE[place][fault]);
    // Fails on a truncated file.
    await attempt.isKept();
    expect.soft(await attempt.run(), `${label}, mended`).toBeUndefined();
  }
  expect.soft(await attempt.isKept(), `${label}, kept`).toBe(true);
  return complaint;
}

const test = base.extend<{ app: AppOnDisks; scene: Scene }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  app: async ({}, use) => {
    await using app = new AppOnDisks();
    await use(app);
  },
  scene: async ({ app }, use) => {
    const scene = await setUpScene(app);
    await use(scene);
    await expectSound(scene);
  },
});

test.skip(NO_MOUNTS !== false, NO_MOUNTS || "");

/** The chores that cannot do without each disk. The others may or may not get by. */
const STOPPED: [Place, Fault, Chore[]][] = [
  ["projects", "full", ["chat", "write", "memory"]],
  ["projects", "read-only", ["chat", "write", "memory"]],
  ["data", "full", ["draft", "plugin", "publishing"]],
  ["data", "read-only", ["plugin", "publishing"]],
  ["server", "full", ["chat", "plugin", "generation", "saving", "publishing"]],
  ["server", "read-only", ["saving", "publishing"]],
];

test("a full disk stops what needs it, until there is room", async ({ scene }) => {
  const cases: [Place, Chore][] = [
    ["projects", "chat"],
    ["projects", "memory"],
    ["data", "draft"],
    ["data", "plugin"],
    ["server", "saving"],
  ];
  for (const [place, chore] of cases)
    expect(await check(scene, place, "full", chore), chore).toBeDefined();
});

for (const [place, fault, stopped] of STOPPED) {
  test(`every chore with the ${place} disk ${fault} @slow`, async ({ scene }) => {
    const failed = [];
    for (const chore of Object.keys(scene.chores) as Chore[])
      if (await check(scene, place, fault, chore)) failed.push(chore);
    expect(failed).toEqual(expect.arrayContaining(stopped));
  });
}

test("room that runs out at each block of a chore @slow", async ({ scene }) => {
  const cases: [Place, Chore][] = [
    ["projects", "chat"],
    ["projects", "write"],
    ["projects", "memory"],
    ["data", "draft"],
    ["data", "plugin"],
    ["data", "saving"],
    ["server", "saving"],
  ];
  const complaints = [];
  for (const [place, chore] of cases) {
    for (let room = 0; ; room += BLOCK) {
      const complaint = await check(scene, place, "full", chore, room);
      if (complaint === undefined) break;
      complaints.push(complaint);
    }
  }
  expect(complaints, "the tool's own write failed").toContainEqual(expect.stringMatching(/^write/));
});

test("the projects' disk fills during an answer @slow", async ({ scene }) => {
  const { chat, disks, folders, vendor } = scene;
  const id = await chat.begin("第一问", {
    steps: [{ text: "想一想" }, { gate: "full" }, { text: longText() }],
  });
  await vendor.requests(1);
  const mend = disks.fill(folders.projects);
  vendor.release("full");
  expect(failureIn(await chat.linesAfter(id))).toMatch(ADVICE.projects.full);
  mend();
  expect(await chat.turn("第二问", say("第二答"))).toEqual(["text: 第二答"]);
  const history = await scene.app.bridge.download("conversations.export", {
    ...chat.at,
    format: "markdown",
  });
  expect(`${history}`).toMatch(/第一问.*第二问.*第二答/s);
});

test("a draft that cannot be stored is said to be, and stays on screen @slow", async ({
  app,
  page,
}) => {
  const disks = await app.mount();
  await app.open();
  const { at } = await app.chat();
  await showApp(page, app);
  await openCode(page);
  await composer(page).waitFor();
  const [mend, text] = [disks.fill(app.computer.dataDir), longText()];
  await composer(page).fill(text);
  await expect(page.getByRole("region", { name: "通知" })).toContainText(/没能存为草稿.*磁盘/s);
  saveScreen("draft", await page.screenshot({ animations: "disabled" }));
  mend();
  await composer(page).fill(`${text}!`);
  await expect.poll(() => app.bridge.call("conversations.draft", at)).toBe(`${text}!`);
});

test("a turn reaches the school after either side's disk was full @slow", async ({ scene }) => {
  const { app, admin, disks, folders } = scene;
  const { user } = await app.signedIn();
  for (const place of ["server", "data"] as const) {
    const [chat, answer] = [await scene.chat.sibling(), `关于 ${place} 的回答`];
    // With a key of the pupil's own, a turn needs no room on the server.
    await app.bridge.call("conversations.setModel", {
      ...chat.at,
      model: await app.addModel(scene.vendor, {
        connection: { apiKey: scene.vendor.key },
        modelId: SCHOOL_MODEL,
      }),
    });
    const mend = disks.fill(folders[place]);
    expect(await chat.turn("问题", say(answer))).toEqual([`text: ${answer}`]);
    mend();
    await app.bridge.call("sync.retry", null);
    const stored = () =>
      admin.fetch("GET", `/api/observations/${user.id}/${chat.at.conversationId}`);
    await expect.poll(async () => (await stored()).text()).toContain(answer);
  }
});

for (const fault of ["full", "read-only"] as const) {
  test(`a video outwaits a server whose disk is ${fault} @slow`, async ({ scene }) => {
    const { disks, folders, server, vendor, workspace } = scene;
    await workspace.set(VIDEO);
    const finish = vendor.media.hold();
    const task = await workspace.confirm();
    await vendor.media.job(0, ({ polls }) => polls > 0);
    const mend =
      fault === "full" ? disks.fill(folders.server) : await disks.protect(folders.server);
    const logged = server.output.length;
    finish();
    await expect.poll(() => server.output.slice(logged)).toMatch(/ERROR/);
    await mend();
    const { status, points, assetIds } = await workspace.task(task);
    expect([status, points]).toEqual(["done", PRICE.seconds * VIDEO.duration]);
    expect(vendor.media.billed.seconds).toBe(VIDEO.duration);
    expect((await workspace.download(assetIds[0])).length).toBeGreaterThan(0);
  });
}

test("a first start on a full disk goes on once there is room @slow", async ({ app }) => {
  const mend = (await app.mount()).fill(app.computer.dataDir);
  await app.serve();
  const create = () => complaintOf(app.bridge.call("account.createFirst", CREDENTIALS));
  expect.soft(await create()).toMatch(ABOUT_THE_DISK);
  mend();
  expect(await create()).toBeUndefined();
  expect(await (await app.chat()).turn("你好", say("在"))).toEqual(["text: 在"]);
});

test("a later start on a full disk loses nothing @slow", async ({ app }) => {
  const disks = await app.mount();
  await app.open();
  const chat = await app.chat();
  await chat.turn("你好", say("在"));
  await app.host.stop();
  const mend = disks.fill(app.computer.dataDir);
  await app.serve();
  const logIn = () => complaintOf(app.bridge.call("account.login", CREDENTIALS));
  expect.soft(await logIn()).toMatch(ABOUT_THE_DISK);
  mend();
  expect(await logIn()).toBeUndefined();
  expect(await chat.lines()).toEqual(["user: 你好", "text: 在"]);
  expect(await chat.turn("还在吗", say("还在"))).toEqual(["text: 还在"]);
});

test("neither program starts in a read-only folder, and each says why @slow", async ({ app }) => {
  const { dataDir } = app.computer;
  const disks = await app.mount();
  await disks.protect(dataDir);
  const serve = ["serve", "--data-dir", dataDir, "--listen", "127.0.0.1:0"];
  const outcomes = await Promise.all([
    outcomeOf(app.start(["serve"])),
    outcomeOf(disks.start(app.computer.program("works-square"), serve)),
  ]);
  for (const { code, stderr } of outcomes) {
    expect.soft(code).toBe(1);
    expect.soft(stderr).toMatch(/应用 数据.*请/);
  }
});
