// A packaged build that has lost or changed a file, and the tools that a package brings.

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { chmodSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { lastSent } from "../e2e/support/fixtures.ts";
import { type Outcome, outcomeOf } from "../e2e/support/processes.ts";
import { putFiles } from "./support/files.ts";
import { bash, MODEL_ID, say, use } from "./support/replies.ts";
import { User } from "./support/user.ts";

/** Folders that a build lacks. Its own are links into the checkout, and must not be written to. */
const FILES = {
  "licenses/许可 证.txt": "可以使用。",
  "python/python3": "#!/bin/sh\necho 自带的 Python",
  "uv/uv": "#!/bin/sh\necho 自带的 uv",
};
const [LICENCE = "", ...TOOLS] = Object.keys(FILES);

async function install(user: User) {
  const programs = dirname(user.computer.program("makelore-cli"));
  const resources = join(programs, "resources");
  const lines = Object.entries(FILES).map(([path, text]) => `${hash("sha256", text)}  ${path}\n`);
  putFiles(resources, { ...FILES, packaged: `program  works-square\n${lines.join("")}` });
  for (const tool of TOOLS) chmodSync(join(resources, tool), 0o755);
  const model = await user.startModel();
  const cli = (...args: string[]) => outcomeOf(user.start(args));
  const flags = [
    "--project",
    user.folder("项目"),
    "--base-url",
    model.baseUrl,
    "--model",
    MODEL_ID,
  ];
  const turn = () => cli("run", ...flags, "--permission", "full", "看看");
  return { programs, resources, model, cli, turn };
}

function assertIncomplete(outcome: Outcome, fault: string, path: string): void {
  const advice = "可能被杀毒软件清理了。请重新安装，你的数据不受影响。";
  const stderr = `Makelore 的安装不完整：有 1 个文件${fault}，${advice}\n详情：${path}\n`;
  assert.deepEqual(outcome, { code: 1, stdout: "", stderr });
}

for (const lost of [`resources/${LICENCE}`, "works-square"]) {
  test(`without ${lost}, nothing starts`, async () => {
    await using user = new User({ packaged: true });
    const { programs, model, cli, turn } = await install(user);
    const path = join(programs, lost);
    rmSync(path);
    assertIncomplete(await cli("check"), "缺失或损坏", path);
    assertIncomplete(await cli("serve"), "缺失", path);
    assertIncomplete(await turn(), "缺失", path);
    assert.deepEqual(await model.requests(), []);
  });
}

test("check passes a whole installation, and names a changed file or a broken list", async () => {
  await using user = new User({ packaged: true });
  const { resources, cli } = await install(user);
  assert.deepEqual(await cli("check"), {
    code: 0,
    stdout: "安装完整，已检查 4 个文件。\n",
    stderr: "",
  });
  for (const path of [LICENCE, "packaged"]) {
    putFiles(resources, { [path]: "不可使用。" });
    assertIncomplete(await cli("check"), "缺失或损坏", join(resources, path));
  }
});

test("the package's Python and uv come before the computer's own", async () => {
  await using user = new User({ packaged: true });
  const { model, turn } = await install(user);
  for (const name of ["python3", "uv"]) user.computer.addCommand(name, "echo 电脑上的");
  model.script([use(bash("python3; uv")), say("完")]);
  assert.equal((await turn()).code, 0);
  assert.equal((await lastSent(model)).at(-1), "tool: 自带的 Python\n自带的 uv");
});
