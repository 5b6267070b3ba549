// The model double as a program, for tests in other languages:
//
//   node main.ts '<ModelDoubleOptions as JSON>'
//
// It prints its origin and lives until stdin closes. Control it over HTTP:
//
//   POST /__script            append an array of replies
//   GET  /__requests?count=N  the recorded requests, once there are N
//   POST /__release/<gate>    open a gate

import { startModelDouble } from "./index.ts";

const double = await startModelDouble(JSON.parse(process.argv[2] ?? "{}"));
process.stdout.write(`${double.origin}\n`);
process.stdin.on("close", () => process.exit(0)).resume();
