// The conditions that the other tests here count on.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ORDINARY_USER, REPOSITORY } from "../e2e/support/computer.ts";
import { DEVELOPER_TOOLS } from "../e2e/support/ordinary-user.ts";
import { test } from "../e2e/support/window.ts";
import { putFiles } from "../host/support/files.ts";
import { NO_USER } from "./installed.ts";
import { expectOrdinary, filesUsedBy, isInCheckout } from "./isolation.ts";

test.skip(!ORDINARY_USER, NO_USER);

test("everything runs as an ordinary user, with no checkout, Node or Rust", async ({
  app,
  computer,
  school,
}) => {
  await test.step("the app, all around it and the school's server are that user's", () => {
    expect(ORDINARY_USER?.uid).toBeGreaterThan(0);
    expect(statSync(computer.home).uid).toBe(ORDINARY_USER?.uid);
    const programs = [...computer.programs, school.program];
    const around = programs.map(({ command, child }) => ({ pid: child.pid ?? 0, args: [command] }));
    expectOrdinary([...around, ...app.processes()]);
    expect(filesUsedBy(process.pid).filter(isInCheckout), "the same look at this test").not.toEqual(
      [],
    );
  });

  await test.step("no developer's tool runs, before or after the login profile", async () => {
    const script = `for tool; do "$tool" --version > /dev/null 2>&1 && echo "$tool"; done; true`;
    for (const flags of ["-c", "-lic"]) {
      const found = await computer.run("bash", flags, script, "bash", ...DEVELOPER_TOOLS, "tar");
      expect(found).toBe("tar\n");
    }
  });

  await test.step("the checkout is out of sight", async () => {
    const manifest = join(REPOSITORY, "Cargo.toml");
    expect(existsSync(manifest)).toBe(true);
    await expect(computer.run("cat", manifest)).rejects.toThrow("Permission denied");
    await expect(computer.run("ls", REPOSITORY)).rejects.toThrow("Permission denied");
  });

  await test.step("what a test writes into the home, the user can change", async () => {
    putFiles(computer.home, { "作业/一.txt": "一" });
    const change = "cd ~/作业 && printf 二 >> 一.txt && mv 一.txt 二.txt && cat 二.txt";
    expect(await computer.run("sh", "-c", change)).toBe("一二");
  });
});
