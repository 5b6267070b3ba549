// A vendor whose reply does not end. The server hangs up, says so, and stays small.

import { randomUUID } from "node:crypto";
import type { RequestListener } from "node:http";
import { Readable } from "node:stream";
import { expect, test } from "@playwright/test";
import { startSite } from "../../doubles/site/index.ts";
import { tone, toWav } from "../../doubles/wav.ts";
import type { DesignRun } from "../../host/support/bridge.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import { confine, expectLittleMemory } from "../limits/confined.ts";
import { type Enclosure, enclose, expectUntroubled } from "./enclosure.ts";
import { Records } from "./records.ts";

/** Where the flood gives up, so that a server with no limit fails the test and not the machine. */
const MOST_BYTES = 300 << 20;
const MODELS = {
  chat: SCHOOL_MODEL,
  image: "gpt-image-2.6-flare",
  transcription: "whisper-1",
  speech: "tts-1",
};

const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`;

interface Flood {
  status?: number;
  head?: string;
  /** It is repeated. */
  piece?: string;
  /** The order for an image is answered properly, and its address is what floods. */
  isDownload?: boolean;
}

const JSON_TEXT: Flood = { head: '{"text":"' };
const JSON_LIST: Flood = { head: '{"data":[', piece: "0," };
const REFUSAL: Flood = { ...JSON_TEXT, status: 400 };
const WORDS: Flood = {
  head: event({ content: '{"reply":"' }),
  piece: event({ content: "a".repeat(60_000) }),
};
const ARGUMENTS: Flood = {
  head: event({
    tool_calls: [{ index: 0, id: "call", function: { name: "look", arguments: "" } }],
  }),
  piece: event({ tool_calls: [{ index: 0, function: { arguments: "a".repeat(60_000) } }] }),
};

/** Gives what the user is told. */
type Use = (at: Enclosure, vendorId: string) => Promise<string>;

const post =
  (path: string, body: object): Use =>
  async ({ admin }) =>
    (await admin.fetch("POST", path, body)).text();
const chat = (stream: boolean) =>
  post("/api/gateway/v1/chat/completions", {
    model: SCHOOL_MODEL,
    stream,
    messages: [{ role: "user", content: "你好" }],
  });
const listModels: Use = async ({ admin }, id) =>
  (await admin.fetch("GET", `/api/admin/vendors/${id}/models`)).text();
const speak = post("/api/speech/syntheses?module=robot", { text: "你好" });
const draw: Use = async (at) => `${(await new Records(at, at.admin).task()).problem?.message}`;

const design: Use = async (at) => {
  const records = new Records(at, at.admin);
  const path = `${(await records.workspace()).path}/runs/${(await records.run()).id}?wait=25`;
  const run = await at.admin.ask<DesignRun>("GET", path);
  return run.problem?.message ?? run.status;
};

const askRobot: Use = async (at, id) => {
  const { path } = await new Records(at, at.admin).agent();
  // Without a voice, so that the model's reply is the only flood.
  await at.admin.pick("speech");
  return post(`${path}/trials?turnId=${randomUUID()}`, Buffer.from("你好"))(at, id);
};

check("a list of models", listModels, JSON_TEXT);
check("a list of small values", listModels, JSON_LIST);
check("a refusal", listModels, REFUSAL);
check(
  "a connection test",
  post("/api/admin/services/test", { ability: "chat", model: SCHOOL_MODEL }),
  WORDS,
);
check("one event of a chat", chat(true), { head: 'data: {"text":"' });
check("a whole chat", chat(false), JSON_TEXT);
check("the design agent's words", design, WORDS);
check("a robot's words", askRobot, WORDS);
check("a robot's call of a tool", askRobot, ARGUMENTS);
check("a transcript", post("/api/speech/transcriptions?module=code", toWav(tone())), JSON_TEXT);
check("speech", speak, { head: "RIFF" });
check("an image in the reply", draw, { head: '{"data":[{"b64_json":"' });
check("an image at an address", draw, { isDownload: true });
check("a refused image", draw, REFUSAL);

function check(what: string, use: Use, flood: Flood): void {
  test(`${what} @slow`, async () => {
    await using at = await enclose();
    const { pour, poured } = flooding(flood);
    const routes = [
      "models",
      "chat/completions",
      "audio/speech",
      "audio/transcriptions",
      "images/generations",
    ];
    const site = await startSite(Object.fromEntries(routes.map((route) => [`/v1/${route}`, pour])));
    await using _ = { [Symbol.asyncDispose]: () => site.close() };
    if (flood.isDownload) {
      const reply = JSON.stringify({ data: [{ url: site.serve("/picture.png", pour) }] });
      site.serve("/v1/images/generations", reply);
    }
    const vendorId = randomUUID();
    const draft = { provider: "custom", name: "洪水", baseUrl: `${site.origin}/v1` };
    await at.admin.ask("PUT", `/api/admin/vendors/${vendorId}`, draft);
    for (const [ability, model] of Object.entries(MODELS))
      await at.admin.pick(ability as keyof typeof MODELS, { vendorId, model });

    confine(at.school.program);
    const told = await use(at, vendorId);
    expect.soft(told.slice(-600)).toMatch(/\p{sc=Han}.*。/u);
    expect.soft(poured.length).toBeGreaterThan(0);
    expect.soft(Math.max(...poured)).toBeLessThan(MOST_BYTES);
    expectLittleMemory(at.school.program);
    expectUntroubled(at);
  });
}

/** `poured` has the bytes of each reply so far. */
function flooding({ status = 200, head = "", piece = "a" }: Flood) {
  const chunk = Buffer.from(piece.repeat(Math.ceil(60_000 / piece.length)));
  const poured: number[] = [];
  function* chunks(index: number) {
    yield head;
    for (let bytes = 0; bytes <= MOST_BYTES; bytes += chunk.length) {
      poured[index] = bytes + chunk.length;
      yield chunk;
    }
  }
  const pour: RequestListener = (request, response) => {
    request.resume();
    Readable.from(chunks(poured.push(0) - 1)).pipe(response.writeHead(status));
  };
  return { pour, poured };
}
