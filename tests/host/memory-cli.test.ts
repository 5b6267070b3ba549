// What `makelore-memory` answers: pmem's reading commands, and Lore's.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contentsOf } from "./support/files.ts";
import { type Asked, card, fileOf, GAME, Memory, type Recalled } from "./support/memory.ts";

const game = Memory.with(GAME);
const idsIn = (text: string) => [...new Set(text.match(/\b[a-z]+\.[a-z_]+\b(?!\/)/g))];
const cardsIn = (text: string) => idsIn(text).filter((id) => fileOf(id) in GAME);

test("recall gives pmem's JSON", () => {
  const { project, stage, focus, state, next, mustRead, active_modules, ...rest } = game.recall();
  assert.deepEqual(
    [project, stage, focus, state, next, rest.dirty_flags_count, rest.recent_updates],
    ["贪吃蛇", "内测", "排行榜", ["加了暂停键"], "给排行榜分页", 0, []],
  );
  assert.deepEqual(active_modules.toSorted(), [".pmem/modules/board.md", ".pmem/modules/score.md"]);
  assert.deepEqual(mustRead, [".pmem/state.md", ".pmem/next.md", ...active_modules]);
});

test("each format shows as much as it says", () => {
  const body = "第一行\n第二行\n第三行\n只有全文里才有的一行";
  const memory = Memory.with(card("decision.long", "长决定", body));
  for (const command of [["recall"], ["ask", "长决定"]]) {
    const said = (format: string) => memory.ok(...command, "--format", format);
    assert.equal(memory.ok(...command), said("compact"));
    assert.match(said("compact"), /长决定 \[decision\.long\]/);
    assert.doesNotMatch(said("compact"), /只有全文/);
    assert.ok(said("pack").includes(body));
    const paths = said("paths").trim().split("\n");
    assert.equal(paths.at(-1), ".pmem/decisions/long.md");
    for (const path of paths) assert.ok(memory.read(path));
  }
});

test("a reply fits its budget, with a Chinese character as a whole token", () => {
  const body = "存档要写得又快又稳，坏了也能恢复。".repeat(40);
  const cards = Array.from({ length: 40 }, (_, n) => card(`decision.d${n}`, `存档方案${n}`, body));
  const memory = Memory.with(GAME, ...cards);
  for (const command of [["recall"], ["ask", "存档"]]) {
    for (const format of ["compact", "json", "paths", "pack"]) {
      const [small = "", large = ""] = [100, 1500].map((budget) => {
        const said = memory.ok(...command, "-f", format, "-b", `${budget}`).trim();
        const ascii = said.replace(/\P{ASCII}/gu, "").length;
        assert.ok(said.length - ascii + ascii / 4 <= budget, `${budget}: ${said}`);
        if (format === "json") JSON.parse(said);
        return said;
      });
      if (format !== "paths") assert.ok(small.length < large.length, `${command} ${format}`);
    }
  }
  assert.match(memory.ok("recall", "--budget", "300"), /还有 \d+ 张卡片没有列出/);
  assert.equal(memory.ok("recall"), memory.ok("recall", "-b", "2000"));
  assert.equal(memory.json<Asked>("ask", "存档", "--limit", "3").matched.length, 3);
});

function checkAsk(query: string, best: string | undefined, how?: string): void {
  test(`“${query}” finds ${best ?? "nothing"}`, () => {
    const [first] = game.json<Asked>("ask", query).matched;
    assert.deepEqual([first?.id, first?.match_type], [best, best && (how ?? "keyword_fallback")]);
  });
}

checkAsk("module.score", "module.score", "exact_id");
checkAsk("ＭＯＤＵＬＥ．Ｓｃｏｒｅ", "module.score", "exact_id");
checkAsk(" 排行榜\u3000", "feature.rank", "exact_title");
checkAsk("记分员", "module.score", "alias");
checkAsk("玩法", "module.score", "tag");
checkAsk("撞墙", "module.score");
checkAsk("墙", "module.score");
checkAsk("为什么没有服务器？", "decision.storage");
checkAsk("ｃａｎｖａｓ", "module.board");
checkAsk("LOCALSTORAGE", "decision.storage");
checkAsk('"撞墙" AND (NOT *', "module.score");
checkAsk("火星", undefined);
checkAsk("？！", undefined);

test("names rank before text, and text before links", () => {
  const memory = Memory.with(
    card("module.near", "邻居"),
    card("module.text", "正文", "音效，音效，还是音效。"),
    card("module.tag", "标签", "", "tags: [音效]"),
    card("module.alias", "别名", "", "aliases: [音效]"),
    card("module.title", "音效", "", "depends_on: [module.near]"),
  );
  assert.deepEqual(
    memory.json<Asked>("ask", "音效").matched.map(({ id, match_type }) => `${id} ${match_type}`),
    [
      "module.title exact_title",
      "module.alias alias",
      "module.tag tag",
      "module.text keyword_fallback",
      "module.near graph_expansion",
    ],
  );
});

test("ask gives pmem's JSON, goes one link further, and says why each card is there", () => {
  const { query, matched, recommended_files, evidence_paths } = game.json<Asked>("ask", "撞墙");
  assert.deepEqual(
    matched.map((it) => [it.id, it.title, it.graph_distance, it.edge_type, it.from_card]),
    [
      ["module.score", "计分模块", 0, undefined, undefined],
      ["decision.storage", "最高分存在浏览器里", 1, "related_to", "module.score"],
      ["module.board", "棋盘", 1, "depends_on", "module.score"],
      ["feature.rank", "排行榜", 1, "depends_on", "module.score"],
    ],
  );
  const files = matched.map(({ id }) => fileOf(id));
  assert.deepEqual(
    [query, matched.map(({ file }) => file), recommended_files, evidence_paths],
    ["撞墙", files, files, [".pmem/decisions/storage.md"]],
  );
  assert.match(game.ok("ask", "撞墙"), /\[module\.score\]（正文里有“撞墙”）/);
});

interface Related {
  card: object;
  total_edges: number;
  edges_by_type: Record<string, { direction: string; target_id: string }[]>;
  high_confidence: object[];
  needs_review: object[];
}

test("related gives both directions, by depth and by type", () => {
  const edge = (direction: string, id: string, title: string) => ({
    direction,
    target_id: id,
    target_title: title,
    target_type: id.split(".")[0],
    target_status: "active",
    source: "explicit",
    confidence: 1,
  });
  const edges = [edge("out", "module.board", "棋盘"), edge("in", "feature.rank", "排行榜")];
  const [id, file] = ["module.score", fileOf("module.score")];
  assert.deepEqual(game.json<Related>("related", id, "--type", "depends_on"), {
    card: { id, type: "module", title: "计分模块", status: "active", file },
    total_edges: 2,
    edges_by_type: { depends_on: edges },
    high_confidence: edges,
    needs_review: [],
  });
  const around = (...flags: string[]) => cardsIn(game.ok("related", "feature.rank", ...flags));
  assert.deepEqual(around(), ["feature.rank", id]);
  assert.deepEqual(around("-d", "2", "-t", "depends_on"), ["feature.rank", id, "module.board"]);
});

test("a task about a module is inferred to be its next step", () => {
  const memory = Memory.with(GAME, card("task.wall", "穿墙", "", "related: [module.board]"));
  const { edges_by_type } = memory.json<Related>("related", "task.wall");
  assert.partialDeepStrictEqual(edges_by_type.next_step_of, [
    { target_id: "module.board", source: "inferred", confidence: 0.8 },
  ]);
});

test("trace shows the decisions and traces behind a card, and nothing else", () => {
  const said = game.ok("trace", "module.score");
  assert.match(said, /最高分存在浏览器里[\s\S]*第一次试玩/);
  assert.doesNotMatch(said, /排行榜/);
});

test("impact follows incoming links only, and ends in a cycle", () => {
  const impact = (...args: string[]) => cardsIn(game.ok("impact", ...args)).slice(1);
  assert.deepEqual(impact("module.board"), ["module.score", "feature.rank", "trace.first"]);
  assert.deepEqual(impact("module.board", "--depth", "1"), ["module.score"]);
  assert.deepEqual(impact("feature.rank"), []);
  const cycle = Memory.with(
    card("module.a", "甲", "", "depends_on: [module.b]"),
    card("module.b", "乙", "见 [[module.a]]。"),
  );
  assert.match(cycle.ok("impact", "module.a", "-d", "1000"), /module\.b/);
});

test("trace and impact have every format", () => {
  assert.partialDeepStrictEqual(game.json("trace", "module.score"), {
    card: { id: "module.score" },
    evidence: [{ id: "decision.storage" }, { id: "trace.first" }],
  });
  const near = ["impact", "module.board", "-d", "1"];
  assert.partialDeepStrictEqual(game.json(...near), {
    affected: [{ id: "module.score", relation: "depends_on", via: "module.board", distance: 1 }],
  });
  assert.equal(game.ok(...near, "-f", "paths"), ".pmem/modules/board.md\n.pmem/modules/score.md\n");
  assert.match(game.ok(...near, "-f", "pack"), /二十乘二十[\s\S]*撞墙就结束/);
});

test("reconcile fails while a card is unchecked or its code is gone", () => {
  const memory = Memory.with(
    { "a.js": "" },
    card("rule.a", "甲", "", "source_ref: a.js:1", "last_verified: 2020-01-01"),
  );
  const drift = (...flags: string[]) => {
    const { code, stdout } = memory.run(["reconcile", "--json", ...flags]);
    const { stale, dead_refs } = JSON.parse(stdout);
    return [code, stale.length, dead_refs.length];
  };
  assert.deepEqual(
    [drift(), drift("--stale-days", "99999")],
    [
      [1, 1, 0],
      [0, 0, 0],
    ],
  );
  memory.ok("verify", "rule.a");
  assert.deepEqual(drift(), [0, 0, 0]);
  rmSync(memory.path("a.js"));
  assert.deepEqual(drift(), [1, 0, 1]);
});

test("Lore's commands read pmem's cards", () => {
  const listed = (...flags: string[]) =>
    game.json<{ id: string }[]>("list", ...flags, "--json").map(({ id }) => id);
  assert.deepEqual(listed("--type", "module"), ["module.board", "module.score"]);
  assert.deepEqual(listed("--tag", "玩法", "--status", "active"), ["module.score"]);
  assert.deepEqual(listed("--status", "draft"), []);
  assert.match(game.ok("list"), /feature\.rank.*排行榜/);
  assert.match(game.ok("show", "module.score"), /计分模块[\s\S]*撞墙[\s\S]*feature\.rank/);
  assert.partialDeepStrictEqual(game.json("show", "feature.rank", "--json"), {
    node: { id: "feature.rank", type: "feature", title: "排行榜", body: "显示前五名。" },
    outgoing: [{ from_id: "feature.rank", relation: "depends_on", to_id: "module.score" }],
  });
  const queried = (depth: string) => cardsIn(game.ok("query", "前五", "--depth", depth)).sort();
  assert.deepEqual(queried("0"), ["feature.rank"]);
  assert.deepEqual(queried("1"), ["feature.rank", "module.score"]);
  assert.partialDeepStrictEqual(game.json("audit", "--json"), { nodes_total: 5, edges_total: 4 });
});

test("variants lists a capability's flows, and export writes Lore's files", () => {
  const memory = Memory.with(
    card("capability.steer", "转向", "", "lore_id: steer"),
    card("flow.keys", "方向键", "按键转向。", "lore_id: keys", "implements: [capability.steer]"),
    card("flow.pause", "暂停", "", "lore_id: pause"),
  );
  assert.match(memory.ok("variants", "steer"), /^[^\n]*keys[^\n]*方向键[^\n]*\n$/);
  memory.ok("export", "--out", "导 出");
  const files = contentsOf(memory.path("导 出"));
  assert.deepEqual(Object.keys(files).sort(), [
    "capability/steer.md",
    "flow/keys.md",
    "flow/pause.md",
  ]);
  assert.match(files["flow/keys.md"] ?? "", /implements: \[steer\]\n[\s\S]*# 方向键\n\n按键转向。/);
});

test("audit reports findings and still succeeds", () => {
  const memory = Memory.with(
    card("module.a", "甲", "", "depends_on: [module.b, module.gone]"),
    card("module.b", "乙", "", "depends_on: [module.a]"),
  );
  const audit = memory.json<Record<string, unknown[]>>("audit", "--json");
  assert.deepEqual([audit.dangling_edges?.length, audit.cycles_depends_on?.length], [1, 1]);
  assert.match(memory.ok("audit"), /module\.gone/);
});

test("config comes from .pmem, or else from .lore", () => {
  const models = { exploration: "便宜的", write: "好的" };
  const config = { language: "en", app_name: "Snake", models };
  const memory = Memory.with({ ".lore/config.json": JSON.stringify(config) });
  assert.deepEqual(JSON.parse(memory.ok("config")), config);
  memory.put({ ".pmem/config.json": '\ufeff{\r\n  // 注释\r\n  "app_name": "蛇",\r\n}\r\n' });
  assert.equal(JSON.parse(memory.ok("config")).app_name, "蛇");
  memory.put({ ".pmem/config.json": "```json\n{}\n```" });
  assert.match(memory.run(["config"]).stderr, /config\.json:1/);
});

function checkRefused(code: number, cause: RegExp, ...args: string[]): void {
  test(`${args.join(" ")} is refused`, () => assert.match(game.refusal(code, ...args), cause));
}

for (const command of ["related", "trace", "impact", "accept", "forget"])
  checkRefused(2, /找不到卡片“module\.gone”/, command, "module.gone");
checkRefused(1, /找不到卡片“module\.gone”/, "show", "module.gone");
checkRefused(2, /昨天/, "stats", "--since", "昨天");
checkRefused(2, /查什么/, "ask", " ");
checkRefused(2, /至少/, "recall", "-b", "1");
checkRefused(2, /xml/, "recall", "-f", "xml");
checkRefused(2, /likes/, "related", "module.score", "-t", "likes");
checkRefused(2, /--suggest/, "update", "--suggest", "--force");
checkRefused(2, /标题/, "new", "decision", " ");
checkRefused(2, /类型/, "new", "../别处", "标题");
checkRefused(2, /module\.gone/, "new", "decision", "标题", "--related", "module.gone");
checkRefused(2, /没有\.db/, "import-lore", "没有.db");

test("with no memory, a command says how to start and creates nothing", () => {
  const memory = new Memory();
  assert.match(memory.refusal(2, "recall"), /init/);
  assert.match(memory.refusal(1, "list"), /init/);
  assert.deepEqual(contentsOf(memory.home), {});
});

test("the root is found from a subfolder, or named", () => {
  const cwd = game.path("src/很深 的/文件夹");
  mkdirSync(cwd, { recursive: true });
  const outcome = { code: 0, stdout: game.ok("ask", "撞墙"), stderr: "" };
  assert.deepEqual(game.run(["ask", "撞墙"], { cwd }), outcome);
  assert.deepEqual(game.run(["ask", "撞墙", "--root", game.folder], { cwd: game.home }), outcome);
});

const fixtures = process.env.MAKELORE_MEMORY_FIXTURES;
const skip = !fixtures && "MAKELORE_MEMORY_FIXTURES is not set";
if (skip) console.warn(`Skipping the sample projects: ${skip}.`);

function copyOf(name: string): Memory {
  const memory = new Memory();
  cpSync(join(fixtures ?? "", name), memory.folder, { recursive: true });
  return memory;
}

test("a project in pmem's format is read as it is, and left so", { skip }, () => {
  const memory = copyOf("pmem-project");
  const before = memory.truth();
  const { project, state, cards } = memory.json<Recalled & { cards: { id: string }[] }>("recall");
  assert.deepEqual([project, state.length, memory.ids().length], ["bookshop", 2, 14]);
  assert.ok(!cards.some(({ id }) => id === "module.reviews"), "a candidate is not recalled");
  assert.deepEqual(
    ["billing", "spreadsheet", "postgresql", "c++"].map((query) => memory.found(query)),
    [["module.payments"], ["decision.csv_ledger"], ["decision.use_sqlite"], ["module.catalog"]],
  );
  assert.match(memory.ok("related", "feature.refund", "-t", "references"), /risk\.double_refund/);
  assert.match(memory.ok("verify"), /gift-cards\.md:6.*module\.wallet/);
  assert.deepEqual(memory.truth(), before);
});

test("a Lore project is read where it is, and imported untouched", { skip }, () => {
  const memory = copyOf("lore-project");
  const before = memory.truth();
  const lore = ["audit", "--json"];
  const counts = ({ nodes_total, edges_by_relation }: Record<string, unknown>) => [
    nodes_total,
    edges_by_relation,
  ];
  const recorded = counts(JSON.parse(memory.read("cli-audit.json")));
  assert.deepEqual(counts(memory.json(...lore)), recorded);
  assert.deepEqual(memory.truth(), before);
  for (const _ of ["once", "twice"]) {
    memory.ok("import-lore", ".lore/lore.db");
    assert.deepEqual(counts(memory.json(...lore)), recorded);
  }
  assert.partialDeepStrictEqual(memory.truth(), before);
  assert.equal(memory.ok("show", "shop"), memory.ok("show", "module.shop"));
  const calls = (since: string) =>
    memory.json<{ calls: number }>("stats", "--since", since, "--json").calls;
  assert.deepEqual([calls("2001-01-01") > 0, calls("2999-01-01")], [true, 0]);
  assert.match(memory.ok("history", "pay-by-qr"), /lore_/);
  const named = ["show", "shop", "--db", memory.path(".lore/lore.db")];
  assert.equal(memory.run(named, { cwd: memory.home }).stdout, memory.ok("show", "shop"));
});
