// ZIPs as people make them become projects. Those that could do harm leave nothing behind.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { PYTHON } from "../e2e/support/computer.ts";
import type { App } from "./support/app.ts";
import { codeOf, type HostError, refusalOf, type ZipSource } from "./support/bridge.ts";
import { AppWithBadDisks, NO_MOUNTS } from "./support/disks.ts";
import { eventually } from "./support/eventually.ts";
import { contentsOf, type Files, putFiles, SKETCH } from "./support/files.ts";
import {
  archiveOf,
  Catalog,
  expectDiscreet,
  NAME,
  OLD,
  README,
  TITLE,
} from "./support/learning.ts";
import {
  type Entry,
  entriesOf,
  FILE,
  gbk,
  LINK,
  onMac,
  onWindows,
  PROGRAM,
  unicodePath,
  zeros,
  zipOf,
} from "./support/zips.ts";

const catalog = await Catalog.start();
const { app } = catalog;
const { bridge, computer } = app;

const newFolder = () => app.folder(`我的 文件(${randomUUID()})`);
const inspect = (source: ZipSource) => bridge.call("projects.inspectZip", { source });

function fileOf(zip: Entry[] | Buffer, name = "作业.zip") {
  const path = join(newFolder(), name);
  writeFileSync(path, Array.isArray(zip) ? zipOf(zip) : zip);
  return { type: "path", path } as const;
}

/** The parent is two folders deep, so that a short escape would still land where tests look. */
function begin(
  source: ZipSource,
  changes: { projectId?: string; name?: string; parent?: string } = {},
  by: App = app,
) {
  const parent = changes.parent ?? by.folder(`${randomUUID()}/上级/我的 项目`);
  const params = { projectId: randomUUID(), name: "导入的 项目", source, ...changes, parent };
  const feed = by.bridge.subscribe("projects.importZip", params);
  return { ...params, feed, folder: join(parent, params.name) };
}

type Import = ReturnType<typeof begin>;

async function listed({ projectId }: Import) {
  return (await bridge.read("projects.list", null)).filter(({ id }) => id === projectId);
}

/** Its files, without the app's own. */
async function filesOf(job: Import, encoding?: BufferEncoding): Promise<Record<string, string>> {
  assert.equal((await job.feed.last())?.type, "done");
  assert.deepEqual(await listed(job), [
    { id: job.projectId, name: job.name, path: job.folder, missing: false },
  ]);
  const all = Object.entries(contentsOf(job.folder, encoding));
  return Object.fromEntries(all.filter(([path]) => !path.startsWith(".makelore/")));
}

async function expectNothingLeft(job: Import): Promise<void> {
  assert.deepEqual(readdirSync(join(job.parent, "../.."), { recursive: true }), [
    "上级",
    "上级/我的 项目",
  ]);
  assert.deepEqual(await listed(job), []);
}

async function expectImported(source: ZipSource, name: string, files: Record<string, string>) {
  const bytes = Buffer.byteLength(Object.values(files).join(""));
  assert.deepEqual(await inspect(source), {
    name,
    files: Object.keys(files).length,
    bytes,
    notes: [],
  });
  assert.deepEqual(await filesOf(begin(source)), files);
}

/** Each file holds its own place in the list. */
const numbered = (paths: string[]) =>
  Object.fromEntries(paths.map((path, index) => [path, path.endsWith("/") ? "" : `${index}`]));

function check(
  title: string,
  pack: (files: Files) => Entry[],
  packed: string[],
  expected = packed,
  name = "作业",
): void {
  test(`imports ${title}`, () =>
    expectImported(fileOf(pack(numbered(packed))), name, numbered(expected)));
}

check("flagged UTF-8", entriesOf, ["说明.md", "图片/🐍 蛇.png", "café.txt"]);
check("GBK names", onWindows, ["说明.txt", "素材/背景 音乐（1）.mp3", "index.html"]);
check("GBK whose second byte is a backslash", onWindows, ["運動/誠實.txt", "錦.txt", "乗"]);
check("GBK that is valid UTF-8, among other GBK", onWindows, ["图片/a.png", "说明.txt"]);
for (const word of ["图片", "学习", "目录", "小说", "图片1", "图a"])
  check(`${word} in GBK, which is valid UTF-8, as the only Chinese`, onWindows, [
    `${word}/a.txt`,
    "b.txt",
  ]);
check("backslashes", onWindows, ["游戏\\運\\誠.js", "游戏\\a.js"], ["運/誠.js", "a.js"], "游戏");
check(
  "GBK beside flagged UTF-8, as 7-Zip writes what GBK lacks",
  (files) => entriesOf(files, (name) => ({ name: name.includes("🐍") ? name : gbk(name) })),
  ["说明.txt", "🐍.txt"],
);
check(
  "a name that is repeated in a Unicode field",
  (files) =>
    entriesOf(files, (name) => ({
      name: gbk("说明_.txt"),
      extra: unicodePath(gbk("说明_.txt"), name),
    })),
  ["说明🐍.txt"],
);
check("a Mac's UTF-8 that is valid GBK", onMac, ["说明.txt", "图片/背景.png"]);
check("a Mac's Greek, which is valid GBK", onMac, ["π.js", "a.js"]);
check("a Mac's decomposed names, as pages refer to them", onMac, [
  "café.html",
  "がぎ/한글.txt",
  "pīnyīn.txt",
]);
check(
  "Linux's unflagged UTF-8 that is valid GBK",
  (files) => entriesOf(files, (name) => ({ name: Buffer.from(name), mode: FILE })),
  ["café.txt", "résumé.md"],
);
check(
  "a Mac's folder, without its litter",
  onMac,
  ["贪吃蛇/index.html", "贪吃蛇/js/蛇.js", "贪吃蛇/", "贪吃蛇/.DS_Store", ".DS_Store"],
  ["index.html", "js/蛇.js"],
  "贪吃蛇",
);
check(
  "a Windows folder, without its litter",
  onWindows,
  ["贪吃蛇/a.js", "贪吃蛇/", "贪吃蛇/Thumbs.db"],
  ["a.js"],
  "贪吃蛇",
);
check("two folders as they are", entriesOf, ["甲/a.js", "乙/b.js"]);
check("a folder beside a file as they are", entriesOf, ["src/a.js", ".gitignore"]);
check("a single file", entriesOf, ["index.html"]);
check("names that begin with ./", entriesOf, ["./a.js", "./src/b.js", "./"], ["a.js", "src/b.js"]);
check("dots that lead nowhere", entriesOf, ["..a", "b..c/d.txt"]);

test("imports what GitHub makes, and a script can still be run", async () => {
  const [repository, files] = [
    newFolder(),
    {
      "README.md": README,
      "文档/说明.md": "你好",
      ".gitignore": "dist\n",
      "run.sh": "#!/bin/sh\necho 跳\n",
    },
  ];
  putFiles(repository, files);
  const git = (...args: string[]) => computer.run("git", "-C", repository, ...args);
  await git("init");
  await git("add", ".");
  await git("update-index", "--chmod=+x", "run.sh");
  await git(
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "commit",
    "-m",
    "Begin",
  );
  await git("archive", "--prefix=ball-main/", "--output=ball-main.zip", "HEAD");

  const job = begin({ type: "path", path: join(repository, "ball-main.zip") });
  assert.equal((await inspect(job.source)).name, "ball-main");
  assert.deepEqual(await filesOf(job), files);
  assert.equal(await computer.run(join(job.folder, "run.sh")), "跳\n");
});

async function packedByPython(method: string): Promise<ZipSource> {
  const { path } = fileOf([]);
  const script = `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.${method}) as archive:
    with archive.open("说明.txt", "w", force_zip64=True) as file: file.write(b"hello")`;
  await computer.run(PYTHON, "-c", script, path);
  return { type: "path", path };
}

test("imports ZIP64", async () =>
  expectImported(await packedByPython("ZIP_DEFLATED"), "作业", { "说明.txt": "hello" }));

test("keeps bytes and empty folders, but no mode that locks the user out or lends rights", async () => {
  const job = begin(
    fileOf([
      { name: "led.ino", content: SKETCH, mode: 0o100000 },
      { name: "run", mode: PROGRAM | 0o6000 },
      { name: "空的/", mode: 0o40000 },
    ]),
  );
  assert.deepEqual(await filesOf(job, "hex"), { "led.ino": SKETCH.toString("hex"), run: "" });
  const modes = ["led.ino", "run", "空的"].map(
    (name) => statSync(join(job.folder, name)).mode & 0o7700,
  );
  assert.deepEqual(modes, [0o600, 0o700, 0o700]);
});

test("leaves out what can be installed again, links and all, and says so", async () => {
  const skipped = ["node_modules/vite/index.js", "py/.venv/pyvenv.cfg", "py/__pycache__/a.pyc"];
  const link = { name: "node_modules/.bin/vite", content: "../vite/index.js", mode: LINK };
  const job = begin(fileOf([...entriesOf(numbered(["a.js", "py/a.py", ...skipped])), link]));
  assert.deepEqual(await filesOf(job), numbered(["a.js", "py/a.py"]));
  const { files, notes } = await inspect(job.source);
  assert.deepEqual([files, await job.feed.last()], [2, { type: "done", notes }]);
  for (const name of ["node_modules", ".venv", "__pycache__"])
    assert.ok(`${notes}`.includes(name), `${notes}`);
});

async function expectFails(source: ZipSource, message: RegExp): Promise<HostError> {
  const job = begin(source);
  const error = await refusalOf(job.feed.last());
  assert.match(error.message, message);
  await expectNothingLeft(job);
  return error;
}

async function expectRefused(source: ZipSource, message: RegExp): Promise<void> {
  assert.deepEqual(await refusalOf(inspect(source)), await expectFails(source, message));
}

const GOOD: Entry = { name: "index.html", content: "<h1>你好</h1>" };

/** A harmless file comes first, which a hasty import would have written. */
function checkRefused(title: string, entries: Entry[], message: RegExp): void {
  test(`refuses ${title}`, () => expectRefused(fileOf([GOOD, ...entries]), message));
}

const [ESCAPES, TWICE, DAMAGED] = [/以外/, /两项|同名/, /损坏/];

for (const name of [
  "../a",
  "..\\a",
  "a/../../b",
  "a\\..\\..\\b",
  "C:\\a",
  "C:a",
  "../",
  "node_modules/../../a",
])
  checkRefused(`the path ${name}`, [{ name }], ESCAPES);
checkRefused("an escape after a GBK backslash", [{ name: gbk("運\\..\\..\\a") }], ESCAPES);
checkRefused(
  "an escape in the Unicode field",
  [{ name: gbk("a"), extra: unicodePath(gbk("a"), "../a") }],
  ESCAPES,
);
checkRefused("a name with a NUL", [{ name: "a\0.txt" }], /名称|不安全/);
checkRefused("a name that no disk takes", [{ name: `${"长".repeat(300)}.txt` }], /名/);
checkRefused("a link", [{ name: "a", content: "index.html", mode: LINK }], /链接/);
checkRefused(
  "a file behind a link",
  [{ name: "up", content: "..", mode: LINK }, { name: "up/a" }],
  /链接/,
);
checkRefused("a password", [{ name: "a", content: "0123456789abcdef", flags: 1 }], /密码|加密/);
for (const pair of [
  ["a", "a"],
  ["a/b", "a\\b"],
  ["a.txt", "A.TXT"],
  ["a", "a/b"],
  ["é", "e\u0301"],
])
  checkRefused(
    `${pair.join(" beside ")}`,
    pair.map((name, index) => ({ name, content: `${index}` })),
    TWICE,
  );

test("refuses a full path", async () => {
  const folder = newFolder();
  await expectRefused(fileOf([GOOD, { name: join(folder, "a"), content: "a" }]), ESCAPES);
  assert.deepEqual(readdirSync(folder), []);
});

test("refuses a compression that it cannot read", async () =>
  expectRefused(await packedByPython("ZIP_LZMA"), /压缩方式|压缩算法/));

test("takes 20,000 files and 2 GiB, and no more", async () => {
  const many = Array.from({ length: 20_000 }, (_, index) => ({ name: `${index}.txt` }));
  assert.equal((await inspect(fileOf(many))).files, 20_000);
  await expectRefused(fileOf([...many, GOOD]), /20,?000|2 ?万/);
  const large = zeros(32);
  assert.equal((await inspect(fileOf(large))).bytes, 2 ** 31);
  await expectRefused(fileOf([...large, GOOD]), /2 ?Gi?B/);
});

const LIES: Record<string, Partial<Entry>> = {
  "is larger than it says": { size: 10 },
  "says that it is empty": { size: 0 },
  "is cut short": { packed: deflateRawSync(Buffer.alloc(10)) },
  "has a wrong checksum": { crc: 1 },
  "cannot be inflated": { packed: Buffer.alloc(100, 0xff) },
};
for (const [title, lie] of Object.entries(LIES))
  test(`leaves nothing when a file ${title}`, async () => {
    await expectFails(
      fileOf([GOOD, { name: "a", content: Buffer.alloc(1_000_000), ...lie }]),
      DAMAGED,
    );
  });

test("imports a file that overstates its size, if its checksum holds", async () => {
  assert.deepEqual(await filesOf(begin(fileOf([{ ...GOOD, size: 2_000_000 }]))), {
    "index.html": GOOD.content,
  });
});

test("refuses what is no ZIP, half of one, empty or not there", async () => {
  await expectRefused(fileOf(Buffer.from("Rar!\x1a\x07\x01\0 and so on")), /ZIP/);
  await expectRefused(fileOf(Buffer.alloc(0)), /ZIP/);
  await expectRefused(fileOf(archiveOf().subarray(0, 5000)), /损坏|不完整/);
  await expectRefused(fileOf([]), /空|没有/);
  await expectRefused(fileOf(onMac({ "作业/": "", "作业/.DS_Store": "0" })), /空|没有/);
  await expectRefused({ type: "path", path: join(newFolder(), "没有.zip") }, /找不到|不存在/);
  await expectRefused({ type: "path", path: newFolder() }, /ZIP/);
});

test("a name that is taken or unfit is refused, and the folder that has it stays", async () => {
  const [source, parent] = [fileOf([GOOD]), newFolder()];
  putFiles(parent, { "贪吃蛇/index.html": OLD });
  assert.equal(await codeOf(begin(source, { parent, name: "贪吃蛇" }).feed.last()), "conflict");
  for (const name of ["", "..", "贪吃蛇/里面"])
    assert.equal(await codeOf(begin(source, { parent, name }).feed.last()), "invalidInput");
  assert.deepEqual(
    [readdirSync(parent), contentsOf(parent)],
    [["贪吃蛇"], { "贪吃蛇/index.html": OLD }],
  );
});

test("the suggested name is one that a project can have", async () => {
  for (const file of ["作业: 第1课?.ZIP", `${"长".repeat(80)}.zip`, ".zip", "CON.zip"]) {
    const source = fileOf([GOOD], file);
    assert.deepEqual(await filesOf(begin(source, { name: (await inspect(source)).name })), {
      "index.html": GOOD.content,
    });
  }
});

test("a cancelled import leaves nothing, and its name and id can be used again", async () => {
  const job = begin(fileOf(zeros(32)));
  const event = await job.feed.until((it) => it.type === "done" || it.done > 0);
  assert.ok(event.type === "progress" && event.done < event.total);
  bridge.unsubscribe(job.feed);
  await eventually(() => readdirSync(job.parent)).toEqual([]);
  await expectNothingLeft(job);
  await eventually(() => bridge.call("app.work", null)).toEqual([]);
  const { projectId, parent } = job;
  assert.deepEqual(await filesOf(begin(fileOf([GOOD]), { projectId, parent })), {
    "index.html": GOOD.content,
  });
});

test("a repeated import makes one project, and keeps what was changed since", async () => {
  const first = begin(fileOf([GOOD]));
  const repeat = () => begin(first.source, { projectId: first.projectId, parent: first.parent });
  await Promise.all([filesOf(first), filesOf(repeat())]);
  putFiles(first.folder, { "index.html": "改过了" });
  assert.deepEqual(await filesOf(repeat()), { "index.html": "改过了" });
  assert.deepEqual(readdirSync(first.parent), [first.name]);
});

test("a classmate's project can be imported twice, and brings no permissions", async () => {
  const theirs = await app.createProject();
  await bridge.call("projects.setPermission", { projectId: theirs.id, mode: "full" });
  const source = fileOf(entriesOf({ ...contentsOf(theirs.path), "a.js": "0" }));
  for (const job of [begin(source), begin(source)]) {
    assert.deepEqual(await filesOf(job), { "a.js": "0" });
    const { permission, problems } = await bridge.read("projects.watch", {
      projectId: job.projectId,
    });
    assert.deepEqual([permission, problems], ["edit", []]);
  }
  assert.deepEqual(
    (await bridge.read("projects.list", null)).filter(({ id }) => id === theirs.id),
    [theirs],
  );
});

test("a saved download is imported with no path, for as long as its file is there", async () => {
  const files = { "README.md": README, "a.js": "0" };
  const lesson = await catalog.publish(
    zipOf(entriesOf(files, (name) => ({ name: gbk(`${TITLE}\\${name}`) }))),
  );
  const saving = lesson.save();
  await saving.expectSaved();
  const source = { type: "download", ...saving.at } as const;
  await expectImported(source, TITLE, files);

  rmSync(join(saving.folder, NAME));
  expectDiscreet(app, await expectFails(source, /移动或删除/));
});

test("a download that is under way or was cancelled is not imported, nor is the older file", async () => {
  const lesson = await catalog.publish();
  lesson.hold();
  const saving = lesson.save(app, dirname(fileOf([GOOD], NAME).path));
  const source = { type: "download", ...saving.at } as const;
  await saving.underWay();
  await expectRefused(source, /下载/);
  await bridge.call("learning.cancel", saving.at);
  assert.equal(await saving.outcome, "cancelled");
  await expectRefused(source, /下载/);
});

test("a full disk and a read-only folder say so, and keep nothing", {
  skip: NO_MOUNTS,
}, async () => {
  await using cramped = new AppWithBadDisks(NAME, OLD);
  await cramped.serve();
  await catalog.enter(cramped);
  const source = fileOf(archiveOf());
  for (const [parent, words] of [
    [cramped.small, /空间|已满/],
    [cramped.locked, /只读|权限/],
  ] as const) {
    const { code, message } = await refusalOf(begin(source, { parent }, cramped).feed.last());
    assert.deepEqual([code, readdirSync(cramped.inside(parent))], ["storage", [NAME]]);
    assert.match(message, words);
  }
  assert.deepEqual(await cramped.bridge.read("projects.list", null), []);
});
