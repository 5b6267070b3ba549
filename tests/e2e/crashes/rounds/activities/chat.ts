// A turn in which the agent writes a file, adds a line to another, and records a memory.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import type { Step } from "../../../../doubles/model/index.ts";
import { contentsOf, putFiles } from "../../../../host/support/files.ts";
import { edit, write } from "../../../../host/support/replies.ts";
import type { Activity } from "../activity.ts";
import type { Place } from "../place.ts";
import { GATEWAY, Talk } from "./talk.ts";

const [DIARY, END] = ["日 记.txt", "（完）"];
const TOOLS = ["write", "edit", "memory_record"] as const;
type Tool = (typeof TOOLS)[number];

const fileOf = (mark: string) => `作业/${mark}.txt`;
const contentOf = (mark: string) => `${mark}的内容\n`.repeat(8);
const ruleOf = (mark: string) => `${mark}的约定`;

function stepOf(tool: Tool, mark: string): Step {
  if (tool === "write") return write(fileOf(mark), contentOf(mark));
  // Unlike a write, it shows if it is run twice.
  if (tool === "edit") return edit(DIARY, END, `${mark}\n${END}`);
  return { tool, args: { title: ruleOf(mark), body: "同学们都同意。", source: "user_stated" } };
}

export async function chat(place: Place): Promise<Activity> {
  const talk = await Talk.start(place);
  const { first } = talk;
  const at = { projectId: first.at.projectId };
  putFiles(first.folder, { [DIARY]: END });
  await place.bridge.call("memory.setEnabled", { ...at, enabled: true });
  /** The calls that were shown as done, by mark. */
  const shown = new Map<string, Set<Tool>>();

  /** Reads the disk once, and gives how often each call has taken effect. */
  function effects(): (tool: Tool, mark: string) => number {
    const diary = readFileSync(first.path(DIARY), "utf8").split("\n");
    const cards = Object.entries(contentsOf(first.path(".pmem")))
      .filter(([path]) => /^[^.].*\/.*\.md$/.test(path))
      .map(([, text]) => text);
    return (tool, mark) => {
      if (tool === "edit") return diary.filter((line) => line === mark).length;
      if (tool === "memory_record") return cards.filter((it) => it.includes(ruleOf(mark))).length;
      const path = first.path(fileOf(mark));
      return Number(existsSync(path) && readFileSync(path, "utf8") === contentOf(mark));
    };
  }

  return {
    module: "code",
    routes: GATEWAY,
    async prepare(mark) {
      const done = new Set<Tool>();
      shown.set(mark, done);
      const stillToDo = () => {
        const timesOf = effects();
        return TOOLS.filter((tool) => timesOf(tool, mark) === 0).map((tool) => stepOf(tool, mark));
      };
      const turn = await talk.turn(mark, stillToDo, (node) => {
        if (node.kind === "tool" && node.status === "done") done.add(node.tool.name as Tool);
      });
      return {
        attempt: turn.attempt,
        async expectDone(harm) {
          for (const tool of TOOLS) done.add(tool);
          await turn.expectDone(harm);
        },
      };
    },
    expectDelivered: () => talk.expectDelivered(),
    async expectKept() {
      await talk.expectKept();
      const timesOf = effects();
      for (const [mark, tools] of shown)
        for (const tool of tools) assert.equal(timesOf(tool, mark), 1, `${tool} of ${mark}`);
      assert.deepEqual(await place.bridge.call("memory.problems", at), []);
    },
  };
}
