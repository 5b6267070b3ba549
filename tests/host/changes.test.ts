// What a turn did to the project's files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import type { Step } from "../doubles/model/index.ts";
import { App, sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { contentsOf, type Files, png, putFiles, SKETCH } from "./support/files.ts";
import { bash, edit, say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

async function chatWith(files: Files, own = app): Promise<Chat> {
  const chat = await own.chat({ permission: "full" });
  putFiles(chat.folder, files);
  return chat;
}

async function changesOf(chat: Chat): Promise<string[]> {
  const turns = await bridge.call("changes.turns", chat.at);
  return turns.flatMap(({ files }) =>
    files.map(({ kind, path, added, removed }) => `${kind} ${path} +${added} -${removed}`),
  );
}

function check(name: string, before: Files, steps: Step[], expected: string[]): void {
  test(name, async () => {
    const chat = await chatWith(before);
    await chat.turn("动手", use(...steps), say("完"));
    const { changes } = (await chat.reopen()).state;
    assert.deepEqual([await changesOf(chat), changes?.files ?? 0], [expected, expected.length]);
  });
}

check("a new file", {}, [write("页/首 页.html", "一\n二\n")], ["added 页/首 页.html +2 -0"]);
check(
  "a command that adds, changes and deletes",
  { a: "1\n", b: "1\n2\n", same: "1\n" },
  [bash("echo 2 > a; rm b; echo 1 > c; touch same")],
  ["modified a +1 -1", "deleted b +0 -2", "added c +1 -0"],
);
check(
  "several steps count from before the first",
  { a: "1\n" },
  [edit("a", "1", "2"), bash("echo 3 > a"), write("a", "1\n4\n")],
  ["modified a +1 -0"],
);
check(
  "what is undone",
  { a: "1\n" },
  [write("a", "2"), write("b", ""), bash("echo 1 > a; rm b")],
  [],
);
check("a command that fails", {}, [bash("echo 1 > a; false")], ["added a +1 -0"]);
check(
  "what tools generate",
  { ".gitignore": "dist\n" },
  [bash("mkdir dist node_modules; touch dist/a node_modules/a")],
  [],
);
check(
  "a file that is merely no longer ignored",
  { ".gitignore": "notes\n", notes: "1\n" },
  [bash("rm .gitignore")],
  ["deleted .gitignore +0 -1"],
);

test("an aborted command's changes count, but not the user's own before it", async () => {
  const chat = await chatWith({ mine: "1\n" });
  const last = bash("echo 1 > a; echo 写了; sleep 600");
  const id = await chat.begin("动手", use(bash("true")), use({ gate: "go" }, last));
  await chat.model.requests(2);
  putFiles(chat.folder, { mine: "2\n" });
  chat.model.release("go");
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "写了\n");
  await chat.abort();
  await chat.linesAfter(id);
  assert.deepEqual(await changesOf(chat), ["added a +1 -0"]);
});

test("the count is live, and starts again with each turn", async () => {
  const chat = await chatWith({});
  const turnId = await chat.begin(
    "一",
    use(write("a", "1\n")),
    use({ gate: "go" }, { text: "完" }),
  );
  const { state } = await chat.until(({ state }) => state.changes !== null);
  assert.deepEqual(state.changes, { ...state.changes, turnId, files: 1, added: 1, removed: 0 });
  chat.model.release("go");
  await chat.turn("二", use(bash("rm a")), say("完"));
  await chat.turn("三", say("没动"));
  assert.deepEqual(
    [(await chat.reopen()).state.changes, await changesOf(chat)],
    [null, ["deleted a +0 -1", "added a +1 -0"]],
  );
});

test("the summary moves when a file is rewritten with the same counts", async () => {
  const chat = await chatWith({});
  const again = use({ gate: "go" }, write("a", "2\n"));
  const id = await chat.begin("一", use(write("a", "1\n")), again, say("完"));
  const { state } = await chat.until(({ state }) => state.changes !== null);
  chat.model.release("go");
  await chat.linesAfter(id);
  assert.notDeepEqual((await chat.reopen()).state.changes, state.changes);
});

test("after a restart, the diff reads as text and the earlier file is its very bytes", async () => {
  await using own = new App();
  await own.open();
  const chat = await chatWith({ "灯.ino": SKETCH }, own);
  const turnId = await chat.finished("慢一点", use(edit("灯.ino", "100", "500")), say("完"));
  const { changes } = (await chat.reopen()).state;
  await own.restart();
  const file = { ...chat.at, turnId, path: "灯.ino" };
  const [turn] = await own.bridge.call("changes.turns", chat.at);
  assert.deepEqual(turn, {
    turnId,
    title: "慢一点",
    at: turn?.at,
    incomplete: false,
    files: [{ path: "灯.ino", kind: "modified", added: 1, removed: 1, hasEarlier: true }],
  });
  const lines = [
    { kind: "same", text: "// 点亮LED" },
    { kind: "removed", text: "delay(100);" },
    { kind: "added", text: "delay(500);" },
  ];
  assert.deepEqual(
    [
      (await chat.reopen()).state.changes,
      await own.bridge.call("changes.diff", file),
      await own.bridge.download("changes.earlier", file),
    ],
    [
      changes,
      { kind: "text", hunks: [{ oldStart: 1, newStart: 1, lines }], truncated: false },
      SKETCH,
    ],
  );
});

test("a turn that was steered still shows its changes after a restart", async () => {
  await using own = new App();
  await own.open();
  const chat = await chatWith({}, own);
  const [turnId] = await chat.steered(write("a", "1\n"), "等等");
  await own.restart();
  assert.equal((await chat.reopen()).state.changes?.turnId, turnId);
});

test("a deleted picture can be had back, but not a file over the cap", async () => {
  const chat = await chatWith({ "a.png": png(), big: Buffer.alloc(5 << 20) });
  const turnId = await chat.finished("删吧", use(bash("rm a.png big")), say("完"));
  const file = (path: string) => ({ ...chat.at, turnId, path });
  assert.deepEqual(
    [
      await bridge.call("changes.diff", file("a.png")),
      await bridge.download("changes.earlier", file("a.png")),
      await bridge.call("changes.diff", file("big")),
      (await refusalOf(bridge.download("changes.earlier", file("big")))).code,
    ],
    [{ kind: "binary" }, png(), { kind: "tooLarge" }, "notFound"],
  );
});

test("a Git repository keeps every byte of .git, and shows only the agent's edit", async () => {
  const chat = await chatWith({ a: "1\n", b: "1\n" });
  const env = { PATH: process.env.PATH, HOME: app.computer.home, GIT_OPTIONAL_LOCKS: "0" };
  const settings = ["user.name=a", "user.email=a@a.invalid", "maintenance.auto=false"];
  const git = (...args: string[]) =>
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: chat.folder,
      env,
    }).toString();
  git("init", "--quiet", "--initial-branch=main");
  git("add", "a", "b");
  git("commit", "--quiet", "--message=first");
  const before = contentsOf(chat.path(".git"), "hex");
  await chat.upload("a.png", png());
  await chat.turn("动手", use(bash("echo 2 > a")), say("完"));
  assert.deepEqual(
    [contentsOf(chat.path(".git"), "hex"), git("status", "--porcelain"), await changesOf(chat)],
    [before, " M a\n", ["modified a +1 -1"]],
  );
});
