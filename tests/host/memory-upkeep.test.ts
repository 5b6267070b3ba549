// The commands that keep memory in step with a project.

import assert from "node:assert/strict";
import { rmSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { contentsOf } from "./support/files.ts";
import { card, cardText, fileOf, GAME, Memory } from "./support/memory.ts";

interface Status {
  checked_at: string;
  source: string;
  changes: { path: string; status: string; related_cards: object[] }[];
  affected_cards: object[];
  suggested_action: string | null;
}

interface Suggested {
  dirty_flags: { scope: string; target: string; reason: string }[];
  state_freshness: string;
  suggestions: { id: string; action: string; target: string; reason: string; priority: string }[];
}

interface Verdict {
  passed: boolean;
  score: number;
  issues: { type: string }[];
}

const MANIFEST = ".pmem/manifest.yml";
const changed = (memory: Memory, ...flags: string[]) =>
  memory.json<Status>("status", ...flags).changes.map(({ status, path }) => `${status} ${path}`);
const suggested = (memory: Memory) => memory.json<Suggested>("update", "--suggest");
const textsIn = (memory: Memory, folder: string) =>
  Object.values(contentsOf(memory.path(`.pmem/${folder}`)));

/** The game in Git, with one source changed since. */
function afterWork(): Memory {
  const memory = Memory.with(GAME);
  memory.commit();
  memory.put({ "src/计 分.js": "export let score = 1;\n" });
  return memory;
}

test("init proposes candidates, which count only once they are accepted", () => {
  const memory = new Memory();
  memory.put({
    "README.md": "# 蛇\n\n三班的课堂作业。\n",
    "src/游戏 规则/move.js": "",
    "node_modules/left-pad/index.js": "",
  });
  memory.ok("init");
  const candidates = textsIn(memory, "candidates");
  assert.deepEqual(candidates.map((text) => text.match(/^# (.*)/m)?.[1]).sort(), [
    "src/游戏 规则",
    "我的 项目(1)",
  ]);
  assert.match(memory.read(MANIFEST), /completeness: incomplete/);
  assert.deepEqual([memory.recall().project, memory.found("作业")], ["我的 项目(1)", []]);
  assert.match(memory.refusal(1, "init"), /已经/);

  const ids = candidates.map((text) => text.match(/^id: (.*)/m)?.[1] ?? "");
  memory.refusal(2, "accept", ...ids, "module.gone");
  memory.ok("accept", ...ids);
  assert.deepEqual([memory.ids().sort(), textsIn(memory, "candidates")], [ids.sort(), []]);
  assert.equal(memory.found("作业").length, 1);
  assert.match(memory.read(MANIFEST), /completeness: usable/);
});

test("init --guided takes its answers from the keyboard or from flags", () => {
  const [typed, flagged] = [new Memory(), new Memory()];
  typed.run(["init", "蛇: #1", "--guided"], { input: "小游戏\r\n原型\r\n画棋盘\r\n" });
  const flags = ["--description", "小游戏", "--stage", "原型", "--next", "画棋盘"];
  flagged.ok("init", "蛇: #1", "--guided", ...flags);
  for (const memory of [typed, flagged]) {
    const { project, focus, stage, next } = memory.recall();
    assert.deepEqual([project, focus, stage, next], ["蛇: #1", "小游戏", "原型", "画棋盘"]);
    assert.equal(JSON.parse(memory.ok("config")).app_name, "蛇: #1");
    assert.match(memory.read(MANIFEST), /initialized_mode: guided/);
  }
});

test("new writes a card, and forget keeps it as history", () => {
  const memory = Memory.with(GAME);
  const flags = [
    "--body",
    "太吵了。",
    "--source-file",
    "src\\board.js",
    "--related",
    "module.board",
  ];
  const id = memory.ok("new", "decision", "不要背景音乐", ...flags).trim();
  assert.match(id, /^decision\.[a-z0-9-]+$/);
  assert.match(
    memory.read(fileOf(id)),
    /source_files:\n {2}- src\/board\.js\nrelated:\n {2}- module\.board\n[\s\S]*# 不要背景音乐\n\n太吵了。\n$/,
  );
  assert.match(memory.ok("recall"), /背景音乐/);
  memory.ok("forget", id, "--reason", "改主意了");
  assert.doesNotMatch(memory.ok("recall"), /背景音乐/);
  assert.match(memory.ok("ask", "音乐"), /不要背景音乐.*archived/);
  assert.match(memory.read(fileOf(id)), /deprecated_reason: 改主意了/);
});

test("a source may be named from the folder that one is in", () => {
  const memory = Memory.with(GAME);
  const args = ["new", "task", "加宽", "--source-file", "board.js"];
  const id = memory.run(args, { cwd: memory.path("src") }).stdout.trim();
  assert.match(memory.read(fileOf(id)), /- src\/board\.js\n/);
});

test("a summary may be a list", () => {
  const memory = Memory.with();
  memory.ok("update", "--confirm", "-s", "- 加了音效\n- 修了计分");
  assert.match(textsIn(memory, "traces").join(), /## What Changed\n- 加了音效\n- 修了计分\n/);
});

test("rebuild reads only what changed, unless told otherwise", () => {
  const memory = Memory.with(GAME);
  const indexed = (...flags: string[]) => Number(memory.ok("rebuild", ...flags).match(/\d+/));
  const all = indexed("--full");
  memory.put(card("module.board", "棋盘", "改成六边形。"));
  assert.deepEqual([indexed("--changed"), indexed(), indexed("--full")], [1, 0, all]);
  memory.ok("rebuild", "--card", "module.board");
  memory.refusal(2, "rebuild", "--card", "module.gone");
});

test("status gives pmem's JSON", () => {
  const { checked_at, suggested_action, ...status } = afterWork().json<Status>("status");
  const [file, exact] = ["src/计 分.js", { card_id: "module.score", match_type: "exact" }];
  const beside = { card_id: "module.board", match_type: "directory" };
  const near = { match_type: "graph_neighbor", via_card: "module.score" };
  const related = status.changes[0]?.related_cards ?? [];
  assert.deepEqual(new Set(related), new Set([exact, beside]));
  assert.deepEqual(status, {
    source: "git",
    changes: [{ path: file, status: "M", related_cards: related }],
    affected_cards: [
      { ...exact, matched_file: file },
      { ...beside, matched_dir: "src" },
      { card_id: "decision.storage", ...near },
      { card_id: "feature.rank", ...near },
    ],
  });
  assert.ok(Date.parse(checked_at));
  assert.match(suggested_action ?? "", /mark-dirty/);
});

test("status --since adds what was committed", () => {
  const memory = afterWork();
  memory.commit();
  assert.deepEqual([changed(memory), changed(memory, "-s", "HEAD~1")], [[], ["M src/计 分.js"]]);
  assert.equal(changed(memory, "--since", "2001-01-01").length, 3);
  assert.match(memory.refusal(2, "status", "-s", "上周"), /上周/);
});

test("without Git, status goes by the files' times", () => {
  const memory = Memory.with(GAME);
  utimesSync(memory.path(fileOf("trace.first")), 2e8, 2e8);
  for (const file of ["src/board.js", "AGENTS.md"]) utimesSync(memory.path(file), 1e8, 1e8);
  assert.equal(memory.json<Status>("status").source, "mtime");
  assert.deepEqual(changed(memory), ["M src/计 分.js"]);
  assert.equal(changed(memory, "-s", "1971-01-01").length, 3);
});

test("one memory serves several repositories", () => {
  const files = ["前 端/main.js", "服务/后端/main.py"];
  const memory = Memory.with(
    Object.fromEntries(files.map((file) => [file, "旧"])),
    card("module.api", "接口", "", "source_files: [服务/后端/main.py]"),
  );
  for (const repository of ["前 端", "服务/后端"]) memory.commit(repository);
  memory.put(Object.fromEntries(files.map((file) => [file, "新的"])));
  const { stdout } = memory.run(["status", "-f", "json"], { cwd: memory.path("前 端") });
  assert.partialDeepStrictEqual(JSON.parse(stdout), {
    changes: files.map((path) => ({ path })),
    affected_cards: [{ card_id: "module.api", match_type: "exact" }],
  });
});

test("update goes from detecting and suggesting to a trace", () => {
  const memory = afterWork();
  const before = memory.truth();
  assert.match(memory.ok("update", "--auto"), /计 分\.js/);
  assert.deepEqual(
    suggested(memory).suggestions.map(({ action, target, priority }) => [action, target, priority]),
    [
      ["update_card", "module.score", "high"],
      ["create_trace", ".pmem/traces", "medium"],
    ],
  );
  assert.deepEqual(memory.truth(), before);

  memory.ok("mark-dirty", "--reason", "改了计分");
  assert.match(memory.read(".pmem/.dirty"), /^reason: 改了计分\nsince: \d{4}-/);
  assert.partialDeepStrictEqual(suggested(memory), {
    dirty_flags: [{ scope: "project", reason: "改了计分" }],
    state_freshness: "fresh",
  });

  memory.ok("update", "--confirm", "--summary", "开局送一分", "--next", "告诉同学");
  const { dirty_flags_count, next, recent_updates } = memory.recall();
  assert.deepEqual(
    [dirty_flags_count, next, recent_updates.map(({ summary }) => summary)],
    [0, "告诉同学", ["开局送一分"]],
  );
  assert.match(memory.ok("trace", "module.score"), /开局送一分/);
  assert.deepEqual(suggested(memory).suggestions, []);
});

test("with nothing to tell, only --force writes a trace", () => {
  const memory = Memory.with(GAME);
  memory.commit();
  const traces = (flag: string) => memory.ok("update", flag) && textsIn(memory, "traces").length;
  assert.deepEqual([traces("--confirm"), traces("--force")], [1, 2]);
});

test("suggestions are applied one by one, each once", () => {
  const memory = afterWork();
  for (const { id } of suggested(memory).suggestions) {
    memory.ok("update", "--apply-suggestion", id);
    assert.match(memory.refusal(2, "update", "--apply-suggestion", id), /--suggest/);
  }
  assert.match(memory.read(fileOf("module.score")), /last_verified/);
  assert.equal(textsIn(memory, "traces").length, 2);
});

test("a stale card is fresh again once it is edited or verified", () => {
  const memory = afterWork();
  memory.put({ "src/board.js": "改了" });
  memory.ok("mark-dirty", "--auto");
  const stale = () =>
    suggested(memory).dirty_flags.flatMap(({ scope, target }) => (scope === "card" ? target : []));
  assert.deepEqual(stale().sort(), ["module.board", "module.score"]);
  assert.match(memory.run(["reconcile", "--json"]).stdout, /module\.board/);
  memory.put(card("module.board", "棋盘", "改成六边形。"));
  assert.deepEqual(stale(), ["module.score"]);
  memory.ok("verify", "module.score");
  assert.deepEqual(stale(), []);
});

test("a trace that is made secret leaves recall too", () => {
  const memory = Memory.with();
  memory.ok("update", "--confirm", "-s", "绝密的改动");
  for (const [name, text] of Object.entries(contentsOf(memory.path(".pmem/traces"))))
    memory.put({ [`.pmem/traces/${name}`]: text.replace("type:", "sensitivity: secret\ntype:") });
  assert.doesNotMatch(memory.ok("recall"), /绝密/);
});

test("a session's end tells what happened in it", () => {
  const memory = afterWork();
  assert.match(memory.ok("session", "end"), /session start/);
  memory.ok("session", "start", "--agent", "小码");
  memory.ok("update", "--confirm", "-s", "开局送一分");
  assert.match(memory.ok("session", "end", "--summary", "下课了"), /小码.*更新了 1 次/);
  assert.equal(memory.recall().recent_updates[0]?.summary, "下课了");
});

test("distill folds each trace into its cards once", () => {
  const memory = Memory.with(
    GAME,
    card("trace.second", "加宽", "加了两列。", "related: [module.board]"),
  );
  const before = memory.truth();
  const waiting = () =>
    memory
      .json<{ suggestions: { id: string }[] }>("distill", "--suggest")
      .suggestions.map(({ id }) => id);
  assert.deepEqual([waiting(), memory.truth()], [["module.board", "module.score"], before]);
  memory.ok("distill", "--apply-suggestion", "module.board");
  assert.deepEqual(waiting(), ["module.score"]);
  memory.ok("distill", "--confirm");
  assert.match(memory.read(fileOf("module.score")), /撞墙就结束。\n\n## .*\n- 同学觉得太快。/);
  assert.match(memory.read(fileOf("trace.first")), /distilled: true/);
  const after = memory.truth();
  memory.ok("distill", "--confirm");
  assert.deepEqual([waiting(), memory.truth()], [[], after]);
});

test("distill suggests splitting a card that is too long in Chinese", () => {
  const body = `## 起因\n${"很".repeat(450)}\n## 办法\n${"长".repeat(450)}`;
  const memory = Memory.with(GAME, card("decision.long", "长决定", body));
  const said = memory.ok("distill", "--suggest-splits");
  assert.match(said, /decision\.long[\s\S]*起因[\s\S]*办法/);
  assert.doesNotMatch(said, /module\./);
});

function checkVerdict(type: string, score: number, harm: (memory: Memory) => unknown): void {
  test(`verify finds ${type || "nothing in a sound memory"}`, () => {
    const memory = Memory.with(GAME);
    harm(memory);
    const { code, stdout } = memory.run(["verify", "--fix", "-f", "json"]);
    const verdict: Verdict = JSON.parse(stdout);
    assert.deepEqual(
      [verdict.issues.map((issue) => issue.type).join(), verdict.score, verdict.passed, code],
      [type, score, score > 70, score > 70 ? 0 : 2],
    );
  });
}

const schema = (line: string) => (memory: Memory) =>
  memory.put({ [MANIFEST]: memory.read(MANIFEST).replace(/schema_version.*/, line) });
const adding =
  (...args: Parameters<typeof card>) =>
  (memory: Memory) =>
    memory.put(card(...args));

checkVerdict("", 100, () => {});
checkVerdict("missing_manifest", 70, (memory) => rmSync(memory.path(MANIFEST)));
checkVerdict("newer_schema_version", 70, schema("schema_version: '0.10'"));
checkVerdict("old_schema_version", 95, schema("schema_version: 0.2"));
checkVerdict("missing_schema_version", 95, schema(""));
checkVerdict("missing_agents", 95, (memory) => rmSync(memory.path("AGENTS.md")));
checkVerdict("memory_dirty", 95, (memory) => memory.ok("mark-dirty"));
checkVerdict("broken_config", 70, (memory) => memory.put({ ".pmem/config.json": "{" }));
checkVerdict("orphan_edges", 95, adding("task.a", "甲", "", "depends_on: [module.gone]"));
checkVerdict("card_id_violation", 95, adding("task.作业", "甲"));
checkVerdict("card_too_large", 95, adding("task.a", "甲", "长".repeat(601)));
checkVerdict("missing_source_file", 95, adding("task.a", "甲", "", "source_files: [没了.js]"));
checkVerdict(
  "stale_memory",
  95,
  adding("task.a", "甲", "", "last_verified: 2020-01-01", "freshness:\n  ttl: 14d"),
);
checkVerdict("too_many_relations", 95, (memory) => {
  const ids = Array.from({ length: 13 }, (_, n) => `rule.r${n}`);
  memory.put(...ids.map((id) => card(id, id)), card("task.a", "甲", "", `related: [${ids}]`));
});

test("verify judges the index as it is, and --fix rebuilds what changed", () => {
  const memory = Memory.with(GAME, card("task.a", "甲"));
  const found = (...flags: string[]) =>
    memory.json<Verdict>("verify", ...flags).issues.map(({ type }) => type);
  memory.ok("rebuild");
  memory.put(card("module.board", "棋盘", "改成六边形。"));
  rmSync(memory.path(fileOf("task.a")));
  assert.deepEqual(
    [found(), found("--fix"), found()],
    [["stale_index", "missing_card_file"], [], []],
  );
  rmSync(memory.path(".pmem/.local/index-1.db"));
  assert.deepEqual([found(), found("--fix")], [["missing_database"], []]);
});

test("--legacy-exit-codes brings back pmem 0.5's signals", () => {
  const memory = afterWork();
  memory.ok("mark-dirty");
  const codes = (...flags: string[]) =>
    [["status"], ["update", "--suggest"], ["distill", "--suggest"], ["verify"]].map(
      (args) => memory.run([...flags, ...args]).code,
    );
  assert.deepEqual(codes(), [0, 0, 0, 0]);
  assert.deepEqual(codes("--legacy-exit-codes"), [0, 1, 1, 1]);
  memory.ok("update", "--confirm");
  memory.ok("distill", "--confirm");
  memory.commit();
  memory.ok("rebuild");
  assert.deepEqual(codes("--legacy-exit-codes"), [1, 0, 0, 0]);
});

for (const [from, head] of [
  ["0.1", ""],
  ["0.2", "pmem:\r\n  schema_version: '0.2'\r\n"],
]) {
  test(`migrate from ${from} has a dry run and a backup, and keeps what was there`, () => {
    const memory = new Memory();
    const own = "# 别删\r\nproject:\r\n  name: 贪吃蛇\r\n班级: 三班\r\n";
    const old = { "manifest.yml": head + own, "modules/a.md": cardText("module.a", "甲") };
    for (const [path, text] of Object.entries(old)) memory.put({ [`.pmem/${path}`]: text });
    const before = memory.truth();
    assert.match(memory.ok("migrate", "--dry-run"), /manifest\.yml/);
    assert.deepEqual(memory.truth(), before);

    memory.ok("migrate", "--to", "0.3", "--backup");
    const manifest = memory.read(MANIFEST);
    assert.ok(manifest.includes(own));
    assert.match(manifest, /schema_version: .0\.3.\r\n/);
    assert.doesNotMatch(manifest, /[^\r]\n/);
    assert.deepEqual(
      textsIn(memory, "backups").sort(),
      Object.values(old)
        .slice(0, from === "0.1" ? 2 : 1)
        .sort(),
    );
    assert.deepEqual(memory.ids(), ["module.a"]);
    assert.doesNotMatch(memory.ok("verify", "-f", "json"), /schema_version/);

    const after = memory.truth();
    memory.ok("migrate");
    assert.deepEqual(memory.truth(), after);
    memory.refusal(2, "migrate", "--to", "0.2");
  });
}

test("migrate can stop at 0.2, and do without a backup", () => {
  const memory = new Memory();
  memory.put({ [MANIFEST]: "project:\n  name: 贪吃蛇\n" });
  memory.ok("migrate", "--to", "0.2", "--no-backup");
  assert.match(memory.read(MANIFEST), /schema_version: .0\.2./);
  assert.doesNotMatch(Object.keys(memory.truth()).join(), /backups/);
});

test("a newer format is refused by its version", () => {
  const memory = Memory.with(GAME);
  schema("schema_version: '2.0'")(memory);
  for (const args of [["recall"], ["migrate"], ["new", "task", "甲"]])
    assert.match(memory.refusal(2, ...args), /2\.0.*升级/);
});
