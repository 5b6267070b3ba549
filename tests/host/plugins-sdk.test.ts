// The data service's SDK as it is delivered, and the examples in its skill, in the dev browser.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { App } from "./support/app.ts";
import { resultOf } from "./support/calls.ts";
import { putFiles } from "./support/files.ts";
import { page } from "./support/panel.ts";
import {
  confirmStep,
  DATA_SERVICE,
  equip,
  schoolBehindRelay,
  skillsOf,
} from "./support/plugins.ts";
import { browse } from "./support/replies.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
await (await schoolBehindRelay(app)).enter();
const chat = await app.chat({ permission: "full", skillIds: ["agent-browser"] });
await equip(app, chat, DATA_SERVICE);

const { path } = (await skillsOf(chat))["data-service"] ?? assert.fail("the skill is missing");
const sdk = readFileSync(join(dirname(path), "assets/makelore-data.js"), "utf8");
const examples = [...readFileSync(path, "utf8").matchAll(/^```\w+\n(.*?)^```/gms)];
const [collections = "", saveBest = "", readBack = ""] = examples.map(([, code]) => code);
await confirmStep(chat, { tool: "data_configure", args: JSON.parse(collections) });

const PAGE = page(`<script src="makelore-data.js"></script><script>${saveBest}</script>`);

/** What the async function `body` returns in the home page, or at `url`. */
async function run(body: string, url?: string): Promise<unknown> {
  const expression = `(async () => {
    const scores = makeloreData.collection("scores");
    const outcome = (attempt) => (async () => attempt())().catch(({ code }) => code);
    ${body}
  })().then((result) => "«" + encodeURI(JSON.stringify(result)) + "»")`;
  const text = await resultOf(chat, browse("open", { url }), browse("evaluate", { expression }));
  return JSON.parse(decodeURI(text.match(/«(.*)»/)?.[1] ?? assert.fail(text)));
}

test("from a script tag, it keeps the order of writes and lists past a page", async () => {
  putFiles(chat.folder, { "index.html": PAGE, "makelore-data.js": sdk });
  const found = await run(`
    const proof = await ${readBack};
    const left = await scores.list();
    for (let best = 1; best <= 9; best++) scores.put("小 红?#%", best);
    const last = await scores.get("小 红?#%");
    for (let id = 1; id <= 60; id++) scores.put(id, null);
    const [all, newest] = [await scores.list(), await scores.list({ limit: 2 })];
    return [proof.readBack.value, proof.afterRemoval, left, last.value, all.length,
      newest.map(({ id }) => id), await saveBest("小明", 1)];`);
  assert.deepEqual(found, [{ note: "测试" }, null, [], 9, 61, ["60", "59"], "已保存"]);
});

test("a failure has a code, and holds up nothing after it", async () => {
  const found = await run(`
    const cycle = [];
    cycle.push(cycle);
    const mistakes = [
      ...[undefined, "", "..", "a/b", "\\ud800"].map((id) => () => scores.put(id, 1)),
      ...[undefined, cycle].map((value) => () => scores.put("a", value)),
      () => makeloreData.collection("分数"),
    ];
    return [[...new Set(await Promise.all(mistakes.map(outcome)))],
      await outcome(() => makeloreData.collection("nowhere").list()), await scores.get("a")];`);
  assert.deepEqual(found, [["invalidInput"], "notFound", null]);
});

test("elsewhere, a page that answers everything is not taken for a save", async () => {
  const site = await app.startSite();
  site.serve("/makelore-data.js", sdk);
  site.serve("/__makelore/data/scores/a", "{}");
  assert.equal(await run(`return saveBest("a", 1)`, site.serve("/", PAGE)), "这里不保存成绩");
});

test("under Vite, it is imported for its side effect", async () => {
  putFiles(chat.folder, {
    "package.json": JSON.stringify({ scripts: { dev: "vite --host 127.0.0.1 --port 0" } }),
    "index.html": page(`<script type="module" src="/src/main.ts"></script>`),
    // With a type, so that it runs only if Vite serves it.
    "src/main.ts": `import "./makelore-data.js"; type Score = number;`,
    "src/makelore-data.js": sdk,
  });
  const programs = chat.path("node_modules/.bin");
  mkdirSync(programs, { recursive: true });
  symlinkSync(join(REPOSITORY, "ui/node_modules/vite/bin/vite.js"), join(programs, "vite"));
  assert.deepEqual(await run(`return (await ${readBack}).readBack.value`), { note: "测试" });
});
