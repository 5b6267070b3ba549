// The agent server: one process that hosts a Pi session for each conversation of the host.
// It forwards deltas and tool calls. Policy, projection and every tool belong to the host.

import { flushCompileCache } from "node:module";
import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { parseLine, readLines, toLine } from "./jsonl.ts";
import type { HostMessage } from "./protocol.ts";
import { Server } from "./server.ts";

const SHUTDOWN_GRACE_MS = 2000;

// Node gives each address of a provider too little time for a slow school network.
setDefaultAutoSelectFamilyAttemptTimeout(2000);

// Only the protocol may reach stdout. This redirects `console` too.
const writeToHost = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

// Without a reader the host is gone.
process.stdout.on("error", () => process.exit(1));
// Logging a failure to log would never end.
process.stderr.on("error", () => {});
// A stray exception in one conversation must not end the others.
process.on("uncaughtException", (error) => console.error(error));

const server = new Server((message) => {
  writeToHost(toLine(message));
  // Node saves the cache on a normal exit only, and this process is often killed.
  if (message.type === "settled") setImmediate(flushCompileCache);
});

for await (const line of readLines(process.stdin)) {
  const message = parseLine(line);
  if (typeof message?.channel === "string") server.handle(message as unknown as HostMessage);
  // The line itself stays out of the log: it may hold a key.
  else console.error("Ignored a line that is not a message.");
}

const drained = server.close().then(() => new Promise((resolve) => writeToHost("", resolve)));
await Promise.race([drained, delay(SHUTDOWN_GRACE_MS)]);
process.exit(0);
