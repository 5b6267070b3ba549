// ZIP files, read and written by another implementation than the product's.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Computer, PYTHON } from "./computer.ts";

/** Unpacks it in the home folder, where `filesHolding` looks, and gives the new folder. */
export function unzip(computer: Computer, bytes: Uint8Array): string {
  const folder = mkdtempSync(join(computer.home, "解压-"));
  writeFileSync(`${folder}.zip`, bytes);
  execFileSync(PYTHON, ["-m", "zipfile", "--extract", `${folder}.zip`, folder]);
  return folder;
}

export function zip(folder: string, path: string): void {
  execFileSync(PYTHON, ["-m", "zipfile", "--create", path, ...readdirSync(folder)], {
    cwd: folder,
  });
}

/** As a Chinese Windows packs it: the names are in GBK, and nothing says so. */
export function zipOnWindows(folder: string, path: string): void {
  const script = `
import os, sys, zipfile
zipfile.ZipInfo._encodeFilenameFlags = lambda info: (info.filename.encode("gbk"), info.flag_bits)
zipfile.main(["--create", sys.argv[1], *os.listdir()])`;
  execFileSync(PYTHON, ["-c", script, path], { cwd: folder });
}
