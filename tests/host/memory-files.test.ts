// Cards are people's files: how they are read, edited, hidden, shared and merged.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { contentsOf } from "./support/files.ts";
import { card, cardText, fileOf, GAME, Memory } from "./support/memory.ts";

const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const iconv = (to: string) => (input: string) =>
  execFileSync("iconv", ["-f", "UTF-8", "-t", to], { input });

const SAVED_AS: Record<string, (text: string) => Buffer> = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM and CRLF": (text) => Buffer.from(`\ufeff${crlf(text)}`),
  "GBK with CRLF": (text) => iconv("GBK")(crlf(text)),
  "UTF-16LE": (text) => iconv("UTF-16LE")(`\ufeff${crlf(text)}`),
  "UTF-16BE": (text) => iconv("UTF-16BE")(`\ufeff${text}`),
  "CR and no last line end": (text) => Buffer.from(text.trimEnd().replaceAll("\n", "\r")),
};

const lamp = (target: string) => `---
# 小林写的，别删
id: module.lamp
type:   module
负责人: 小林  # 三班
note: 注意: 别接反
extra:
  nested: [1, 2]
depends_on:
  # 先有电
  - ${target} # 五伏
---

# 点亮小灯

按下按钮，小灯就亮。见 [[${target}|电源]]。${"  "}

---
`;

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`a card saved as ${name} is found, and an edit keeps every other byte`, () => {
    const file = ".pmem/modules/小 灯.md";
    const memory = Memory.with(card("module.power", "供电"), {
      [file]: save(lamp("module.power")),
    });
    assert.deepEqual(memory.found("按钮"), ["module.lamp"]);
    memory.ok("rename", "module.power", "module.battery");
    assert.deepEqual(readFileSync(memory.path(file)), save(lamp("module.battery")));
  });

  test(`the manifest and next.md stay ${name}`, () => {
    const memory = Memory.with(GAME);
    const [manifest, next] = [".pmem/manifest.yml", ".pmem/next.md"];
    const own = "# 我们班的设置\n班级: 三班 # 别删\n";
    memory.put({ [manifest]: save(own + memory.read(manifest)), [next]: save(memory.read(next)) });
    memory.ok("new", "level", "第一关");
    memory.ok("update", "--confirm", "-s", "加了关卡", "-n", "设计第二关");
    const holds = (path: string, text: string) =>
      readFileSync(memory.path(path)).indexOf(save(text));
    assert.deepEqual([holds(manifest, own), holds(next, "# 下一步\n")], [0, 0]);
    assert.equal(memory.recall().next, "设计第二关");
    assert.doesNotMatch(memory.ok("verify"), /manifest|card_id_violation/);
  });
}

test("an edit that GBK cannot hold changes nothing", () => {
  const memory = Memory.with({ ".pmem/modules/lamp.md": iconv("GBK")(lamp("module.lamp")) });
  assert.match(memory.refusal(2, "forget", "module.lamp", "--reason", "换成💡"), /存不下“💡”/);
});

test("front matter may be typed on a Chinese keyboard", () => {
  const text = "---\nid：module.lamp\ntype：module\ntags：[电路，入门]\n---\n#点亮小灯\n";
  const memory = Memory.with({ ".pmem/modules/小灯.md": text });
  assert.match(memory.ok("ask", "入门"), /点亮小灯 \[module\.lamp\]（有标签“入门”）/);
});

const READS = [
  ["recall", "-f", "pack"],
  ["recall", "-f", "json"],
  ["recall", "-f", "paths"],
  ["ask", "计分模块", "-f", "pack"],
  ["ask", "撞墙", "-f", "json"],
  ["related", "module.score", "-d", "3"],
  ["trace", "module.score"],
  ["impact", "module.board"],
  ["status", "-f", "json"],
  ["verify"],
  ["update", "--suggest"],
  ["distill", "--suggest"],
  ["distill", "--suggest-splits"],
  ["list"],
  ["show", "module.score"],
  ["show", "module.score", "--json"],
  ["query", "撞墙", "--depth", "3", "--json"],
  ["audit", "--json"],
  ["reconcile", "--json"],
  ["stats"],
  ["history", "module.score"],
];

test("reading and indexing never write a card", () => {
  const memory = Memory.with(GAME, { ".pmem/modules/lamp.md": crlf(lamp("module.board")) });
  const stamps = () =>
    Object.keys(memory.truth()).map((path) => statSync(memory.path(path)).ctimeMs);
  const before = [memory.truth(), stamps()];
  for (const args of [...READS, ["rebuild", "--full"], ["verify", "--fix"]]) memory.run(args);
  assert.deepEqual([memory.truth(), stamps()], before);
});

test("--read-only answers from the latest cards, and writes nothing at all", () => {
  const memory = Memory.with(GAME);
  memory.ok("mark-dirty");
  memory.put(card("module.sound", "音效"));
  const before = contentsOf(memory.home, "latin1");
  for (const args of READS) assert.doesNotMatch(memory.run(["--read-only", ...args]).stderr, /./);
  assert.match(memory.ok("--read-only", "recall"), /1 处记忆可能落后[\s\S]*module\.sound/);
  for (const args of [
    ["init"],
    ["new", "decision", "标题"],
    ["rename", "module.score", "points"],
    ["forget", "module.score"],
    ["verify", "module.score"],
    ["mark-dirty"],
    ["update", "--confirm", "-s", "改了"],
    ["distill", "--confirm"],
    ["session", "start"],
    ["integration", "install", "cursor"],
    ["export", "--out", "导出"],
  ])
    assert.notEqual(memory.run(["--read-only", ...args]).code, 0, args.join(" "));
  assert.deepEqual(contentsOf(memory.home, "latin1"), before);
});

test("a secret card is in no command's output", () => {
  const fields = ["sensitivity: secret", "related: [module.score]", "source_files: [src/board.js]"];
  const memory = Memory.with(
    GAME,
    card("decision.hush", "绝密的答案", "撞墙的绝密口令。".repeat(200), ...fields),
    card("trace.hush", "绝密的记录", "绝密", ...fields),
    card("module.hush", "绝密的模块", "绝密", "sensitivity： Secret # 别外传"),
    { ".pmem/indexes/graph.json": "{}" },
  );
  memory.commit();
  memory.put({ "src/board.js": "改了" });
  const writes = [
    ["mark-dirty", "--auto"],
    ["distill", "--confirm"],
    ["export", "--out", "导出"],
  ];
  for (const args of [...writes, ...READS]) {
    const { stdout, stderr } = memory.run(args);
    assert.doesNotMatch(stdout + stderr, /绝密|hush/, args.join(" "));
  }
  for (const command of ["show", "related", "trace", "impact", "history", "ask", "query"]) {
    const [secret, missing] = ["hush", "gone"].map((name) =>
      JSON.stringify(memory.run([command, `decision.${name}`])).replaceAll(name, ""),
    );
    assert.doesNotMatch(secret ?? "", /绝密/);
    if (command !== "ask" && command !== "query") assert.equal(secret, missing);
  }
  const holders = Object.entries(contentsOf(memory.folder)).filter(
    ([path, text]) => text.includes("绝密") && !path.startsWith(".git/"),
  );
  assert.deepEqual(
    holders.map(([path]) => path).sort(),
    ["decision.hush", "module.hush", "trace.hush"].map(fileOf),
  );
});

function checkReported(name: string, content: string | Buffer, line: number, cause: RegExp): void {
  test(`${name} is reported with its file and line, and costs only itself`, () => {
    const memory = Memory.with(GAME, { ".pmem/modules/坏 卡片.md": content });
    const place = new RegExp(`\\.pmem/modules/坏 卡片\\.md:${line}\\D.*${cause.source}`);
    const { code, stdout, stderr } = memory.run(["ask", "撞墙"]);
    assert.deepEqual([code, stdout.includes("计分模块")], [0, true]);
    assert.match(stderr, place);
    assert.match(memory.run(["verify"]).stdout, place);
    rmSync(memory.path(".pmem/modules/坏 卡片.md"));
    assert.equal(memory.run(["ask", "撞墙"]).stderr, "");
  });
}

const CONFLICT = "<<<<<<< HEAD\n甲\n=======\n乙\n>>>>>>> 分支";
checkReported("unclosed front matter", "\n---\nid: module.x\n# 标题\n", 2, /没有结束/);
checkReported("a card with no id", "---\ntype: module\n---\n", 1, /没有 id/);
checkReported("an empty file", "", 1, /没有 id/);
checkReported("a stray line", cardText("module.x", "甲", "", "随手写的"), 4, /看不懂/);
checkReported("a conflict", crlf(cardText("module.x", "甲", CONFLICT)), 8, /合并冲突/);
checkReported("a duplicate id", cardText("module.score", "另一张"), 2, /score\.md.*重复/);
checkReported("a picture", Buffer.from("89504e470d0a1a0a0000000d", "hex"), 1, /不是文本/);

for (const file of ["manifest.yml", "next.md"]) {
  test(`a conflict in ${file} is reported`, () => {
    const memory = Memory.with();
    memory.put({ [`.pmem/${file}`]: `${CONFLICT}\n${memory.read(`.pmem/${file}`)}` });
    const { stdout, stderr } = memory.run(["verify"]);
    assert.match(stdout + stderr, new RegExp(`${file}:1\\D.*合并冲突`));
  });
}

test("a link among the cards is not followed out of the project", () => {
  const memory = Memory.with({ "../别人的.md": cardText("module.theirs", "别人的") });
  mkdirSync(memory.path(".pmem/modules"), { recursive: true });
  symlinkSync(memory.path("../别人的.md"), memory.path(".pmem/modules/捷径.md"));
  const { stdout, stderr } = memory.run(["list"]);
  assert.doesNotMatch(stdout, /theirs/);
  assert.match(stderr, /捷径\.md:1/);
});

test("a change is seen even if the file's size and time stay the same", () => {
  const memory = Memory.with();
  for (const word of ["苹果", "香蕉"]) {
    memory.put(card("module.food", "食物", word));
    utimesSync(memory.path(fileOf("module.food")), 1e9, 1e9);
    assert.deepEqual(memory.found(word), ["module.food"]);
  }
  assert.deepEqual(memory.found("苹果"), []);
});

const INDEX = ".pmem/.local/index-1.db";
const HARMS: Record<string, (memory: Memory) => unknown> = {
  "rebuilt in full": (memory) => memory.ok("rebuild", "--full"),
  deleted: (memory) => rmSync(memory.path(INDEX)),
  overwritten: (memory) => memory.put({ [INDEX]: "这不是数据库。".repeat(999) }),
  "cut in half": (memory) => {
    const bytes = readFileSync(memory.path(INDEX));
    memory.put({ [INDEX]: bytes.subarray(0, bytes.length / 2) });
  },
  "damaged near its end": (memory) => {
    const bytes = readFileSync(memory.path(INDEX));
    memory.put({ [INDEX]: bytes.fill(0xff, Math.floor(bytes.length * 0.6)) });
  },
};

for (const [name, harm] of Object.entries(HARMS)) {
  test(`an index that is ${name} heals, and sessions and dirty flags survive`, () => {
    const memory = Memory.with(GAME);
    memory.ok("session", "start", "-a", "小码");
    memory.commit();
    memory.put({ "src/board.js": "改了" });
    memory.ok("mark-dirty", "--auto");
    const before = memory.ok("ask", "格子");
    assert.match(before, /可能过时/);
    harm(memory);
    assert.equal(memory.ok("ask", "格子"), before);
    assert.match(memory.ok("session", "end"), /小码/);
  });
}

test("a damaged journal is reported and kept, and the cards are still read", () => {
  const journal = { ".pmem/.local/journal.db": "这不是数据库。".repeat(999) };
  const memory = Memory.with(GAME, journal);
  assert.deepEqual(memory.found("撞墙"), ["module.score"]);
  assert.match(memory.refusal(2, "session", "start"), /journal\.db/);
  assert.match(memory.run(["verify"]).stdout, /journal\.db/);
  assert.partialDeepStrictEqual(contentsOf(memory.folder), journal);
});

test("writers that start together lose nothing", async () => {
  const memory = Memory.with(GAME);
  const titles = Array.from({ length: 8 }, (_, n) => `第${n}关`);
  // Each new type also changes the manifest.
  const made = await Promise.all(titles.map((title, n) => memory.start("new", `kind${n}`, title)));
  assert.deepEqual(
    memory.ids().filter((id) => id.startsWith("kind")),
    made.map((id) => id.trim()),
  );
  const globs = memory.read(".pmem/manifest.yml").match(/kind\d-cards\/\*\*/g);
  assert.equal(globs?.length, 8);
});

test("pmem's lock is broken once it is abandoned", () => {
  const memory = Memory.with();
  mkdirSync(memory.path(".pmem/.lock"));
  utimesSync(memory.path(".pmem/.lock"), 1e9, 1e9);
  assert.deepEqual([memory.ok("new", "decision", "标题").trim()], memory.ids());
});

test("two branches that both add memory merge cleanly", () => {
  const memory = Memory.with(GAME, { ".pmem/indexes/graph.json": '{"nodes": [], "edges": []}\n' });
  memory.ok("rebuild");
  memory.commit();
  const added = ["小红", "小刚"].map((who) => {
    memory.git("switch", "-qc", who, "main");
    memory.ok("session", "start", "-a", who);
    const id = memory.ok("new", "decision", "Use sound", "--related", "module.score").trim();
    memory.ok("new", "rule", "同一个标题");
    memory.ok("mark-dirty", "-r", who);
    memory.ok("update", "--confirm", "-s", `${who}加了音效`, "--next", `${who}来调音量`);
    memory.commit();
    return id;
  });
  memory.git("merge", "-q", "--no-edit", "小红");

  const ids = memory.ids();
  assert.deepEqual([ids.length, added.filter((id) => ids.includes(id))], [11, added]);
  assert.equal(memory.run(["recall"]).stderr, "");
  assert.match(memory.read(".pmem/next.md"), /小刚来调音量[\s\S]*小红来调音量/);
  const graph = JSON.parse(memory.read(".pmem/indexes/graph.json"));
  assert.deepEqual(graph.nodes.map(({ id }: { id: string }) => id).sort(), ids.toSorted());
  assert.doesNotMatch(memory.git("ls-files"), /\.local|\.db|\.dirty|\.lock/);
});

test("a graph.json is mended by a rebuild, and none is made unasked", () => {
  const [memory, file] = [Memory.with(GAME), ".pmem/indexes/graph.json"];
  memory.ok("rebuild", "--full");
  assert.ok(!(file in memory.truth()));
  memory.put({ [file]: '{"mine": 1}' });
  memory.ok("rebuild");
  assert.partialDeepStrictEqual(JSON.parse(memory.read(file)), {
    mine: 1,
    node_count: 5,
    edges: [{ from: "feature.rank", to: "module.score", type: "depends_on" }],
  });
});

test("rename rewrites every link, or none", () => {
  const mentions = "见 [[module.score]] 和 [[module.score|计分]]，不是 [[module.score2]]。";
  const others = { ...card("module.score2", "另一张", mentions), ".pmem/state.md": mentions };
  const memory = Memory.with(GAME, others);
  assert.match(memory.refusal(2, "rename", "module.score", "module.board"), /已经有/);
  assert.match(memory.refusal(2, "rename", "module.score", "计 分"), /id 不能是/);

  const damaged = Buffer.concat([Buffer.from(`\ufeff${lamp("module.score")}`), Buffer.from([255])]);
  memory.put({ ".pmem/modules/z.md": damaged });
  assert.match(memory.refusal(2, "rename", "module.score", "points"), /z\.md/);
  rmSync(memory.path(".pmem/modules/z.md"));

  const expected = Object.entries(memory.truth()).map(([path, text]) => [
    path,
    text.replace(/module\.score\b/g, "module.points"),
  ]);
  memory.ok("rename", "module.score", "points");
  assert.deepEqual(memory.truth(), Object.fromEntries(expected));
});

test("a secret that is indented by mistake is still one", () => {
  const memory = Memory.with(
    card("decision.a", "甲", "绝密", "tags:", "  - x", "  sensitivity: secret"),
    card("decision.b", "乙", "绝密", 'metadata: {"sensitivity": "secret"}'),
    card("decision.c", "丙", "绝密", "# sensitivity: secret"),
  );
  assert.deepEqual(memory.found("绝密"), ["decision.c"]);
});

test("a source may be a pattern or a full path, and a rename lifts no stale mark", () => {
  const memory = Memory.with(GAME);
  const sources = { any: '"src/*.js"', css: '"src/*.css"', full: memory.path("src/board.js") };
  for (const [name, source] of Object.entries(sources)) {
    memory.put(card(`rule.${name}`, name, "见 [[feature.rank]]", `source_files: [${source}]`));
  }
  memory.commit();
  memory.put({ "src/board.js": "改了" });
  memory.ok("mark-dirty", "--auto");
  memory.ok("rename", "feature.rank", "top");
  const { dirty_flags } = memory.json<{ dirty_flags: { target: string }[] }>("update", "--suggest");
  assert.deepEqual(dirty_flags.map(({ target }) => target).sort(), [
    "module.board",
    "rule.any",
    "rule.full",
  ]);
});
