// What is committed, as a newcomer gets it from Git. The first run builds everything anew.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { Computer, REPOSITORY } from "../e2e/support/computer.ts";
import { Desktop } from "../e2e/support/desktop.ts";
import { outcomeOf } from "../e2e/support/processes.ts";
import { FOLDER, run } from "./conda.ts";

const GIT_URL = pathToFileURL(REPOSITORY).href;
/** Kept between runs, so that only our own crates are built again. */
const BUILDS = join(FOLDER, "clone-target");

const computer = new Computer();
after(() => computer.dispose());

test("a clone opens the app with the README's first command", async () => {
  const clone = join(FOLDER, "我的 克隆");
  rmSync(clone, { recursive: true, force: true });
  run("git", "clone", "--quiet", GIT_URL, clone);
  const readme = readFileSync(join(clone, "README.md"), "utf8");
  const command = /```sh\n(.*)/.exec(readme)?.[1] ?? assert.fail("the README has no command");

  await computer.startKeyring();
  await computer.startDisplay();
  await Desktop.start(computer);
  // Cargo's and npm's settings are the developer's, and the desktop is the test's.
  const settings = Object.entries(process.env).filter(
    ([name]) => !/^(DISPLAY|WAYLAND|DBUS_|XDG_RUNTIME|MAKELORE_|CARGO_(PKG|MANIFEST))/.test(name),
  );
  const env = { ...Object.fromEntries(settings), HOME: homedir(), CARGO_TARGET_DIR: BUILDS };
  const app = computer.start("sh", ["-c", command], env, clone);

  // A start counts as unfinished until the interface has run and called the host.
  const starts = join(computer.dataDir, "startup.json");
  const unfinished = () =>
    existsSync(starts) && JSON.parse(readFileSync(starts, "utf8")).unfinished;
  await app.whileRunning(expect.poll(unfinished, { timeout: 1_700_000 }).toBe(0));
  const ended = outcomeOf(app);
  await computer.run("wmctrl", "-c", "Makelore");
  assert.equal((await ended).code, 0);
});

test("cargo installs makelore-memory from Git, and it works on its own", () => {
  const root = join(computer.home, "cargo");
  const places = ["--root", root, "--target-dir", BUILDS];
  run("cargo", "install", "--quiet", "--locked", "--git", GIT_URL, ...places, "makelore-memory");
  execFileSync(join(root, "bin/makelore-memory"), ["init"], { cwd: computer.home });
  assert.ok(existsSync(join(computer.home, ".pmem/manifest.yml")));
});
