// Packages that a debug build trusts: it has the public half of a throw-away key compiled in.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { putFiles } from "../../host/support/files.ts";
import type { UpdatePackage } from "../../host/support/updates.ts";
import { BUILD, type Computer, REPOSITORY } from "../support/computer.ts";

export const OUR_ENDING = process.arch === "arm64" ? "_arm64.deb" : "_amd64.deb";

/** Leaves its mark in the home folder, to show that it has been started. */
const SUCCESSOR = `
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) { return chdir(getenv("HOME")) || !fopen(MARK, "w"); }
`;

/** A tiny program in the place of `makelore`. When it runs, it makes a file named `version`. */
export async function signedProgram(computer: Computer, version: string): Promise<UpdatePackage> {
  const path = join(computer.home, `Makelore_${version}${OUR_ENDING}`);
  putFiles(computer.home, { "successor.c": SUCCESSOR });
  await computer.run("cc", `-DMARK="${version}"`, "-o", path, join(computer.home, "successor.c"));
  return signed(path, version, ["-f", join(BUILD, "update-test.key"), "-p", ""]);
}

/** With Tauri's signer. Without `keyFlags`, it takes the key from this process's environment. */
export function signed(path: string, version: string, keyFlags: string[]): UpdatePackage {
  const tauri = join(REPOSITORY, "ui/node_modules/.bin/tauri");
  execFileSync(tauri, ["signer", "sign", ...keyFlags, "--app-version", version, path]);
  const signature = readFileSync(`${path}.sig`, "utf8");
  return { name: basename(path), bytes: readFileSync(path), signature };
}
