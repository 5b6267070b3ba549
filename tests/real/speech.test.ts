// Real Whisper behind a real `works-square`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { App } from "../host/support/app.ts";
import { install, SENTENCE, startWhisper, wordsOf } from "./engines.ts";

const clip = install();
const app = new App();
after(() => app[Symbol.asyncDispose]());
const admin = await (await app.startSchool()).admin();
const baseUrl = await startWhisper(app.computer);
await admin.ask("PUT", "/api/admin/vendors/whisper", { provider: "custom", baseUrl, apiKey: "" });
await admin.pick("transcription", { vendorId: "whisper", model: "whisper-tiny" });

test("it passes the connection test", async () => {
  const choice = { ability: "transcription", model: "whisper-tiny" };
  assert.equal((await admin.fetch("POST", "/api/admin/services/test", choice)).status, 204);
});

test("it hears a spoken clip word for word, which costs points", async (t) => {
  const route = "/api/speech/transcriptions?module=code&language=en";
  const { text } = await admin.ask<{ text: string }>("POST", route, clip);
  t.diagnostic(`Whisper heard: ${text}`);
  assert.deepEqual(wordsOf(text), wordsOf(SENTENCE));
  assert.ok((await admin.ask<{ used: number }>("GET", "/api/points")).used > 0);
});
