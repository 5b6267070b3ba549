// The bytes that a streamed reply costs. They depend on no clock but an injected one, so a unit test counts them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { REPOSITORY } from "../../e2e/support/computer.ts";
import type { Measure } from "../report.ts";

/** As `timeline/traffic.rs` prints it. */
interface Traffic {
  characters: number;
  replyBytes: number;
  sentBytes: number;
  longestWaitMs: number;
}

export async function streamBytes(): Promise<Measure[]> {
  const test = [
    "test",
    "--locked",
    "--workspace",
    "--lib",
    "timeline::traffic",
    "--",
    "--nocapture",
  ];
  const output = execFileSync("cargo", test, { cwd: REPOSITORY, encoding: "utf8" });
  const [, line] = /^stream-bytes (.+)$/m.exec(output) ?? assert.fail(output);
  const [usual, long]: [Traffic, Traffic] = JSON.parse(`${line}`);
  const against = (name: string, bytes: number, limit: number): Measure["target"] => ({
    of: "max",
    limit,
    peer: { name, samples: [bytes] },
  });
  const proportional = (usual.sentBytes * long.characters) / usual.characters;
  return [
    {
      name: `${usual.characters} characters (bytes)`,
      samples: [usual.sentBytes],
      target: against("the reply's own", usual.replyBytes, 3),
      isHeadline: true,
    },
    {
      name: `${long.characters} characters, against linear (bytes)`,
      samples: [long.sentBytes],
      target: against("in proportion", proportional, 1.01),
    },
    {
      name: "longest wait of a delta (ms)",
      samples: [usual.longestWaitMs, long.longestWaitMs],
      target: { of: "max", limit: 50 },
    },
  ];
}
