// `makelore-memory integration`: other editors' files, which are someone else's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { contentsOf } from "./support/files.ts";
import { GAME, Memory } from "./support/memory.ts";

const DESKTOP = "../.config/Claude/claude_desktop_config.json";
const CONFIGS = {
  "claude-code": ".mcp.json",
  cursor: ".cursor/mcp.json",
  "claude-desktop": DESKTOP,
};
const install = (memory: Memory, name: string) => memory.ok("integration", "install", name);

for (const [name, file] of Object.entries(CONFIGS)) {
  test(`${name} gets a server that starts in the right project`, () => {
    const memory = Memory.with(GAME);
    install(memory, name);
    const servers: { command: string; args: string[] }[] = JSON.parse(memory.read(file)).mcpServers;
    const [{ command, args } = assert.fail()] = Object.values(servers);
    // Only Claude Code starts it in the project. Cursor fills in the variable.
    const cwd = name === "claude-code" ? memory.folder : memory.home;
    const filled = args.map((word) => word.replace(/\$\{workspaceFolder\}/, memory.folder));
    assert.equal(filled[0], "mcp");
    const said = execFileSync(command, ["ask", "撞墙", ...filled.slice(1)], {
      cwd,
      encoding: "utf8",
    });
    assert.match(said, /计分模块/);
  });

  test(`${name} keeps comments, other servers and line ends, and twice changes nothing`, () => {
    const own = [
      "\ufeff{",
      "\t// 地图是老师装的",
      '\t"theme": "深色",',
      '\t"mcpServers": {',
      '\t\t"地图": { "command": "map", "env": { "N": 1.10 } }, /* 别删 */',
      "\t}",
      "}",
      "",
    ];
    const memory = Memory.with({ [file]: own.join("\r\n") });
    install(memory, name);
    const lines = memory.read(file).split("\r\n");
    assert.deepEqual([...lines.slice(0, 5), ...lines.slice(-3)], own);
    assert.match(lines[5] ?? "", /^\t\t"makelore-memory/);
    assert.doesNotMatch(lines.join(), /\n/);
    const once = [memory.read(file), memory.truth()];
    assert.match(install(memory, name), /没有改动/);
    assert.deepEqual([memory.read(file), memory.truth()], once);
  });

  test(`${name} leaves a file that it cannot understand`, () => {
    for (const [text, cause] of [
      ['{\n  "mcpServers": {\n    "a": {“command”: 1}', /\.json:3/],
      ['{"mcpServers": []}', /mcpServers/],
    ] as const) {
      const memory = Memory.with({ [file]: text });
      assert.match(memory.refusal(2, "integration", "install", name), cause);
      assert.equal(memory.read(file), text);
    }
  });
}

test("Claude Desktop holds one server for each project", () => {
  const first = Memory.with();
  const second = ["--root", first.path("../另一个 项目")];
  first.put({ "../另一个 项目/a.txt": "" });
  first.ok("init", ...second);
  for (const flags of [[], second]) first.ok("integration", "install", "claude-desktop", ...flags);
  assert.equal(Object.keys(JSON.parse(first.read(DESKTOP)).mcpServers).length, 2);
});

for (const [name, file] of [
  ["agents", "AGENTS.md"],
  ["claude-code", "CLAUDE.md"],
] as const) {
  test(`${file} gains one section, between what its owner writes`, () => {
    const [above, below] = ["\ufeff# 班规\r\n\r\n先写测试。", "\r\n## 以后加的\r\n"];
    const memory = Memory.with({ [file]: above });
    install(memory, name);
    const text = memory.read(file);
    assert.ok(text.startsWith(`${above}\r\n\r\n<!--`));
    assert.match(text, /makelore-memory recall/);
    assert.doesNotMatch(text, /[^\r]\n/);
    memory.put({ [file]: text + below });
    install(memory, name);
    assert.equal(memory.read(file), text + below);
  });
}

test("Claude Code gets the commands, the skill and an explorer on the project's cheap model", () => {
  const mine = { ".claude/commands/memory/show.md": "我自己改过的" };
  const config = { ".pmem/config.json": '{"models": {"exploration": "便宜的"}}' };
  const memory = Memory.with(mine, config);
  install(memory, "claude-code");
  assert.deepEqual(
    readdirSync(memory.path(".claude/commands/memory")).map((name) => name.replace(".md", "")),
    ["audit", "bootstrap", "impact", "init", "probe", "recent", "show"],
  );
  assert.partialDeepStrictEqual(contentsOf(memory.folder), mine);
  assert.match(memory.read(".claude/skills/project-memory/SKILL.md"), /^---\nname: project-memory/);
  const explorer = memory.read(".claude/agents/memory-explorer.md");
  assert.match(explorer, /^model: 便宜的$/m);
  assert.doesNotMatch(explorer.match(/^tools: .*/m)?.[0] ?? "Bash", /Bash|Write|Edit|add_|update_/);
});

test("the plugin is laid out for Claude Code, and none of its pages is taken for a card", () => {
  const memory = Memory.with();
  const folder = install(memory, "claude-plugin").match(/marketplace add (.*)/)?.[1];
  const json = (file: string) => JSON.parse(memory.read(`${folder}/${file}`));
  assert.equal(
    json(".claude-plugin/marketplace.json").plugins[0].name,
    json(".claude-plugin/plugin.json").name,
  );
  assert.deepEqual(json(".mcp.json").mcpServers["makelore-memory"].args, ["mcp"]);
  assert.deepEqual([memory.ids(), memory.run(["list"]).stderr], [[], ""]);
});

test("list and verify tell what is installed, and what has gone since", () => {
  const memory = Memory.with();
  assert.match(memory.ok("integration", "list"), /cursor +未接入/);
  install(memory, "cursor");
  assert.match(memory.ok("integration", "verify"), /cursor +已接入/);
  rmSync(memory.path(".cursor/mcp.json"));
  const { code, stdout } = memory.run(["integration", "verify"]);
  assert.deepEqual([code, /缺少.*mcp\.json.*install cursor/.test(stdout)], [2, true]);
  assert.match(memory.refusal(2, "integration", "install", "记事本"), /cursor/);
});
