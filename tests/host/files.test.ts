// The project's files, as the 文件 panel and `@` reach them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sharedApp } from "./support/app.ts";
import { type FilePreview, type FolderListing, refusalOf } from "./support/bridge.ts";
import { type Files, png, putFiles, SKETCH, WAV } from "./support/files.ts";

const app = await sharedApp();
const { bridge } = app;

async function projectWith(files: Files): Promise<{ projectId: string; root: string }> {
  const { id, path } = await app.createProject();
  putFiles(path, files);
  return { projectId: id, root: path };
}

test("open folders are listed, and again when they change, vanish or come back", async () => {
  const { projectId, root } = await projectWith({ "a.txt": "", "图/b": "", ".git/HEAD": "" });
  const feed = bridge.subscribe("files.watch", { projectId, folders: ["", "图"] });
  const names = (listings: FolderListing[]) =>
    listings.map(({ entries }) => entries.map(({ name }) => name).join(" ")).join(" | ");
  const shown = (wanted: string) => feed.until((listings) => names(listings) === wanted);
  assert.equal(names(await feed.until()), "图 a.txt | b");
  putFiles(root, { "图/c": "" });
  await shown("图 a.txt | b c");
  rmSync(join(root, "图"), { recursive: true });
  await shown("a.txt | ");
  putFiles(root, { "图/d": "" });
  await shown("图 a.txt | d");
  putFiles(root, { "图/e": "" });
  await shown("图 a.txt | d e");
});

function checkSearch(query: string, expected: string[]): void {
  test(`@${query}`, async () => {
    const paths = ["贪吃蛇.html", "素材/蛇头.png", "Main.js", "dist/蛇", "node_modules/蛇"];
    const files = Object.fromEntries(paths.map((path) => [path, ""]));
    const { projectId } = await projectWith({ ...files, ".gitignore": "dist" });
    assert.deepEqual(await bridge.call("files.search", { projectId, query }), expected);
  });
}

checkSearch("蛇", ["素材/蛇头.png", "贪吃蛇.html"]);
checkSearch("吃蛇", ["贪吃蛇.html"]);
checkSearch("ｍａｉｎ", ["Main.js"]);
checkSearch("素材\\", ["素材/蛇头.png"]);
checkSearch("", [".gitignore", "Main.js", "贪吃蛇.html", "素材/蛇头.png"]);

function checkPreview(path: string, content: string | Buffer, expected: FilePreview): void {
  test(`${path} is previewed as ${expected.kind}`, async () => {
    const { projectId } = await projectWith({ [path]: content });
    assert.deepEqual(await bridge.call("files.preview", { projectId, path }), expected);
    const bytes = await bridge.download("files.read", { projectId, path });
    assert.deepEqual(bytes, Buffer.from(content));
  });
}

checkPreview("灯.ino", SKETCH, {
  kind: "text",
  text: "// 点亮LED\r\ndelay(100);\r\n",
  truncated: false,
});
checkPreview("empty", "", { kind: "text", text: "", truncated: false });
checkPreview("图/a.jpg", png(), { kind: "image", mime: "image/png" });
checkPreview("a.wav", WAV, { kind: "audio", mime: "audio/x-wav" });
checkPreview("a.bin", Buffer.from([0, 1, 2]), { kind: "other", size: 3 });

test("one very long line is cut between characters", async () => {
  const { projectId } = await projectWith({ "a.json": "长".repeat(100_000) });
  const preview = await bridge.call("files.preview", { projectId, path: "a.json" });
  assert.deepEqual(preview.kind === "text" ? [new Set(preview.text), preview.truncated] : preview, [
    new Set("长"),
    true,
  ]);
});

test("nothing is shown from, or imported to, a place outside the project", async () => {
  const { projectId, root } = await projectWith({ ".git/config": "" });
  const outside = `${root} 旁边`;
  putFiles(outside, { a: "私事" });
  symlinkSync(outside, join(root, "链接"));
  for (const folder of ["链接", ".git", `../${outside.split("/").at(-1)}`]) {
    const refusals = [
      bridge.call("files.preview", { projectId, path: `${folder}/a` }),
      bridge.download("files.read", { projectId, path: `${folder}/a` }),
      bridge.upload("files.import", { projectId, folder, name: "a.png" }, png()),
    ].map(async (call) => (await refusalOf(call)).code);
    assert.deepEqual(await Promise.all(refusals), ["forbidden", "forbidden", "forbidden"]);
  }
  assert.deepEqual(readdirSync(outside), ["a"]);
});

function checkImport(folder: string | null, name: string, bytes: Buffer, expected: string): void {
  test(`${name} dropped on ${JSON.stringify(folder)} becomes ${expected}`, async () => {
    const { projectId, root } = await projectWith({ "assets/蛇.png": png(1) });
    const path = await bridge.upload("files.import", { projectId, folder, name }, bytes);
    assert.deepEqual(
      [path, readFileSync(join(root, path)), readFileSync(join(root, "assets/蛇.png"))],
      [expected, bytes, png(1)],
    );
  });
}

checkImport(null, "蛇.png", png(1), "assets/蛇.png");
checkImport(null, "蛇.png", png(2), "assets/蛇-2.png");
checkImport(null, "截图", png(2), "assets/截图.png");
checkImport("", "叮.wav", WAV, "叮.wav");
checkImport("声音/新的", "叮.wav", WAV, "声音/新的/叮.wav");

test("only pictures and sounds are imported", async () => {
  const { projectId, root } = await projectWith({});
  const dropping = bridge.upload(
    "files.import",
    { projectId, folder: null, name: "a.png" },
    SKETCH,
  );
  assert.deepEqual(
    [(await refusalOf(dropping)).message, readdirSync(root).includes("assets")],
    ["“a.png”不是图片、声音或 MP4 视频。其他文件请用文件管理器复制到项目里。", false],
  );
});
