// What official plugins and device packages share: one version is installed, and it is whole.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { contentsOf } from "../../../../host/support/files.ts";

const ASSETS = 40;

/** Enough files that a kill can come among them. */
export function assetsOf(mark: string): Record<string, string> {
  const asset = (index: number) => [`assets/${index}.txt`, `${mark}的第${index}份素材`];
  return Object.fromEntries(Array.from({ length: ASSETS }, (_, index) => asset(index)));
}

/** The texts in the folders that a store's index names. */
export function installedFiles(store: string): string[] {
  const files = existsSync(store) ? Object.entries(contentsOf(store)) : [];
  const indexes = files.filter(([path]) => path.endsWith("index.json")).map(([, text]) => text);
  const isNamed = (path: string) => indexes.join().includes(`"${path.split("/").at(-3)}"`);
  return files.filter(([path]) => isNamed(path)).map(([, text]) => text);
}

export class Versions {
  #acknowledged: string | undefined;
  #offered: string | undefined;

  offer(mark: string): void {
    this.#offered = mark;
  }

  acknowledge(mark: string): void {
    this.#acknowledged = mark;
  }

  /** `mark` is that of the version in use, which is the last acknowledged one or a newer. */
  expectWhole(mark: string | undefined, texts: string[]): void {
    const allowed = [this.#acknowledged, this.#offered];
    assert.ok(mark && allowed.includes(mark), `${mark} is installed, and not one of ${allowed}`);
    const found = texts.filter((text) => text.startsWith(`${mark}的`));
    assert.deepEqual(found.sort(), Object.values(assetsOf(mark)).sort());
  }
}
