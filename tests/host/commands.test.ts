// The environment that an agent's commands get, and the end that their processes meet.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { type ProcessInfo, stillRunning } from "../e2e/support/processes.ts";
import { App, sharedApp } from "./support/app.ts";
import type { Chat } from "./support/chat.ts";
import { bash, say, use } from "./support/replies.ts";

const shared = await sharedApp();

/** The three become orphans only when told, since until then the test can find them by descent. */
const SLEEPERS = `
mkfifo started leave; exec 3<> started
sleeper() { "$@" /bin/sh -c 'echo >&3; exec /bin/sleep 600' & read -u 3; }
(sleeper; sleeper setsid; sleeper env -i; echo asleep; read < leave)
echo orphaned`;

/** Runs SLEEPERS and then `rest`. Returns the message's id and the sleepers. */
async function startSleepers(app: App, chat: Chat, rest: string): Promise<[string, ProcessInfo[]]> {
  const printed = (line: string) =>
    chat.until(({ nodes }) => nodes.some(({ text }) => text.split("\n").includes(line)));
  const id = await chat.begin("跑吧", use(bash(`${SLEEPERS}; ${rest}`)), say("完"));
  await printed("asleep");
  const sleepers = app.host
    .descendants()
    .filter(({ args }) => args[0] === "/bin/sleep" || args[0] === "/bin/sh");
  assert.equal(sleepers.length, 3);
  await writeFile(chat.path("leave"), "\n");
  await printed("orphaned");
  return [id, sleepers];
}

test("an abort ends what a running command started, however it detached", async () => {
  const chat = await shared.chat({ permission: "full" });
  const [, sleepers] = await startSleepers(shared, chat, "read -u 3");
  await chat.abort();
  await expectEnded(sleepers);
});

test("what a command leaves in the background outlives the turn, but not an abort", async () => {
  const chat = await shared.chat({ permission: "full" });
  const [id, sleepers] = await startSleepers(shared, chat, "true");
  await chat.linesAfter(id);
  assert.deepEqual(stillRunning(sleepers), sleepers);
  await chat.abort();
  await expectEnded(sleepers);
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`no process outlives a host that gets ${signal}`, async () => {
    await using app = new App();
    await app.open();
    const [done, busy] = [
      await app.chat({ permission: "full" }),
      await app.chat({ permission: "full" }),
    ];
    const [id, background] = await startSleepers(app, done, "true");
    await done.linesAfter(id);
    const [, running] = await startSleepers(app, busy, "read -u 3");
    const others = app.host.descendants();
    await app.host.stop(signal);
    await expectEnded([...background, ...running, ...others]);
  });
}

test("a command that outruns its timeout is ended, and the turn goes on", async () => {
  const chat = await shared.chat({ permission: "full" });
  assert.deepEqual(await chat.turn("跑吧", use(bash("sleep 600", 0.1)), say("完")), [
    "bash sleep 600 (failed): 命令超过 0.1 秒，已被终止。不会自己结束的程序请在末尾加 & 放到后台。",
    "text: 完",
  ]);
  await expectEnded(shared.host.descendants().filter(({ args }) => args[0] === "sleep"));
});

function install(folder: string, name: string, script: string): void {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test("started from the desktop, commands find the tools of the login profile", async () => {
  await using app = new App();
  install(app.folder("我的 工具"), "flash-board", "echo 已烧录");
  const profile = 'echo 欢迎回来\nexport PATH="$HOME/我的 工具:$PATH"\n';
  writeFileSync(join(app.computer.home, ".profile"), profile);
  await app.open({ PATH: "/usr/bin:/bin", SHELL: "/bin/bash" });
  const chat = await app.chat({ permission: "full" });
  assert.deepEqual(await chat.turn("烧录", use(bash("flash-board")), say("完")), [
    "bash flash-board: 已烧录",
    "text: 完",
  ]);
});

test("commands see the user's Git configuration and SSH agent", async () => {
  await using app = new App();
  writeFileSync(join(app.computer.home, ".gitconfig"), "[user]\nname = 张三\n");
  const socket = join(app.computer.home, "agent.sock");
  await app.open({ SSH_AUTH_SOCK: socket });
  const chat = await app.chat({ permission: "full" });
  const command = "git config user.name; printenv SSH_AUTH_SOCK";
  assert.deepEqual(await chat.turn("看看", use(bash(command)), say("完")), [
    `bash ${command}: 张三\n${socket}`,
    "text: 完",
  ]);
});

test("an old Node first on the PATH runs the user's commands, but not the agent", async () => {
  await using app = new App();
  const old = app.folder("旧的 node");
  install(old, "node", "echo v12.0.0");
  await app.open({ PATH: `${old}:/usr/bin:/bin`, NODE_OPTIONS: "--no-such-option" });
  const chat = await app.chat({ permission: "full" });
  assert.deepEqual(await chat.turn("看看", use(bash("node --version")), say("完")), [
    "bash node --version: v12.0.0",
    "text: 完",
  ]);
});
