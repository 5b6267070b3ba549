// What a large project adds to a turn, which is the tracking of its changes, beside `git status` there.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { App } from "../../host/support/app.ts";
import type { Chat } from "../../host/support/chat.ts";
import { bash, say, use, write } from "../../host/support/replies.ts";
import { pssMib } from "../pss.ts";
import { type Measure, statistic } from "../report.ts";
import { headline, interleave, measure, scaled, timed } from "../rounds.ts";

const FILES = scaled(50_000);
const IN_A_FOLDER = 20;
const RULES =
  "dist/\nbuild/\ncoverage/\n*.log\n*.tmp\n*.o\n*.pyc\n.env*\n.DS_Store\n/out\n.idea/\n.pmem/\n";
/** Both sides read a file again while it is younger than this, as few in a project are. */
const AGEING_MS = 2500;

/** Source files of 200 bytes to 4 kB, three folders deep. */
function fill(chat: Chat, files: number): void {
  writeFileSync(chat.path(".gitignore"), RULES);
  for (let file = 0; file < files; file++) {
    const index = Math.floor(file / IN_A_FOLDER);
    const folder = `src/part${Math.floor(index / 50)}/module${index % 50}`;
    if (file % IN_A_FOLDER === 0) mkdirSync(chat.path(folder), { recursive: true });
    const line = `export const value = ${file}; // 数值\n`;
    writeFileSync(chat.path(`${folder}/file${file}.ts`), line.repeat(6 + ((file * 37) % 100)));
  }
}

export async function turnOverhead(): Promise<Measure[]> {
  await using app = new App();
  await app.open();
  const [large, tiny] = [
    await app.chat({ permission: "full" }),
    await app.chat({ permission: "full" }),
  ];
  const git = (...args: string[]) => app.computer.run("git", "-C", large.folder, ...args);
  fill(large, FILES);
  fill(tiny, IN_A_FOLDER);
  await setTimeout(AGEING_MS);
  await git("init", "--quiet");
  await git("add", "--all");
  const who = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  await git(
    ...who,
    "-c",
    "gc.auto=0",
    "-c",
    "maintenance.auto=false",
    "commit",
    "--quiet",
    "--message=Fill",
  );
  await app.computer.run("sync", "--file-system", large.folder);
  await git("status");
  for (const chat of [large, tiny]) await chat.turn("开始", say("好。"));

  let turns = 0;
  const turnIn = (chat: Chat) => async (): Promise<number> => {
    const edit = write("index.html", `<h1>第 ${++turns} 版</h1>\n`);
    const command = bash(
      `echo // ${turns} >> src/part0/module0/file0.ts; echo ${turns} > notes.txt`,
    );
    const replies = [use(edit), use(command), say("改好了。")];
    // The interface's stream is paced, which would round every turn up to its next event.
    const project = app.bridge.subscribe("projects.watch", { projectId: chat.at.projectId });
    await project.until();
    const ms = await timed(async () => {
      await chat.begin("改一下", ...replies);
      await project.until(({ conversations }) => conversations[0]?.activity === "running");
      await project.until(({ conversations }) => conversations[0]?.activity === "idle");
    });
    app.bridge.unsubscribe(project);
    const [changes] = await app.bridge.call("changes.turns", chat.at);
    assert.deepEqual(
      [changes?.incomplete, changes?.files.map(({ path, added }) => `${path} +${added}`)],
      [false, ["index.html +1", "notes.txt +1", "src/part0/module0/file0.ts +1"]],
    );
    return ms;
  };

  await turnIn(tiny)();
  const restingMib = pssMib(app.host);
  const firstMs = await turnIn(large)();
  const [inLarge, inTiny, peer] = [
    measure(`a turn with a write and a command, ${FILES} files (ms)`),
    measure(`the same, ${IN_A_FOLDER} files (ms)`),
    measure("git status (ms)"),
  ];
  await interleave(scaled(21), [
    [inLarge, turnIn(large)],
    [inTiny, turnIn(tiny)],
    [peer, () => timed(() => git("status"))],
  ]);
  const added = (ms: number) => ms - statistic(inTiny.samples, "median");
  const target = { of: "median", peer } as const;
  return [
    {
      ...headline("added to a turn (ms)", { ...target, limit: 1.5 }),
      samples: inLarge.samples.map(added),
    },
    {
      name: "added to the first turn, which reads the files (ms)",
      samples: [added(firstMs)],
      target,
    },
    peer,
    inLarge,
    inTiny,
    { name: "rise in memory (MiB)", samples: [pssMib(app.host) - restingMib] },
  ];
}
