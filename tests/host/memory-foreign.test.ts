// A project may come from a classmate, with whatever they left in it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { fileOf, GAME, Memory } from "./support/memory.ts";

function copyOf(original: Memory): Memory {
  const copy = new Memory();
  cpSync(original.folder, copy.folder, { recursive: true });
  return copy;
}

test("status runs no program that the repository names", () => {
  const memory = Memory.with(GAME, { ".gitattributes": "*.js filter=x\n" });
  memory.commit();
  memory.git("config", "filter.x.clean", "touch 运行了; cat");
  memory.git("config", "filter.x.required", "true");
  memory.put({ "src/board.js": "export const size = 30;\n" });
  assert.match(memory.ok("status"), /src\/board\.js/);
  assert.equal(existsSync(memory.path("运行了")), false);
  memory.git("status");
  assert.equal(existsSync(memory.path("运行了")), true, "Git by itself would");
});

test("export follows no link out of the project", () => {
  const memory = Memory.with(GAME);
  const outside = join(memory.home, "别处");
  for (const folder of [outside, memory.path(".lore")]) mkdirSync(folder);
  symlinkSync(outside, memory.path(".lore/export"));
  assert.match(memory.run(["export"]).stderr, /链接/);
  assert.deepEqual(readdirSync(outside), []);
});

test("an index that came with the project says nothing that its cards do not", () => {
  const original = Memory.with(GAME);
  original.ok("rebuild");
  {
    using index = new DatabaseSync(original.path(".pmem/.local/index-1.db"));
    index.exec("UPDATE files SET summary = '伪造的'");
  }
  assert.match(original.ok("recall"), /伪造的/);
  assert.doesNotMatch(copyOf(original).ok("recall"), /伪造的/);
});

test("an undo note that came with the project takes nothing back", () => {
  const original = Memory.with(GAME);
  const hash = createHash("sha256").update(original.read(fileOf("feature.rank")));
  const step = { path: "features/rank.md", before_in_hex: null, hash_after: hash.digest("hex") };
  original.put({ ".pmem/.local/undo-1.json": JSON.stringify([step]) });
  assert.ok(copyOf(original).ids().includes("feature.rank"));
  assert.ok(!original.ids().includes("feature.rank"), "where it was made, it does");
});
