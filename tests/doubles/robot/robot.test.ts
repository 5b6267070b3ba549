import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { type TestContext, test } from "node:test";
import { type WebSocket, WebSocketServer } from "ws";
import { Loopback } from "../loopback.ts";
import { pitchOf, tone } from "../wav.ts";
import { durationOf } from "./audio.ts";
import { decode, encode, Fault, frame, Robot, type RobotOptions } from "./index.ts";
import { Speaker } from "./speaker.ts";
import { Tools } from "./tools.ts";

const TONE = tone({ rate: 16_000, channels: 1 });
const [PACKET = assert.fail()] = encode(TONE, 60);
const audio_params = { sample_rate: 24_000, frame_duration: 60 };
const HELLO = { type: "hello", transport: "websocket", session_id: "1", audio_params };

interface Server {
  /** Changes to the check-version reply. */
  version?: object;
  websocket?: object;
  /** What follows the robot's hello. */
  sends?: object[];
}

async function meet(t: TestContext, server: Server, options?: RobotOptions) {
  const http = createServer((request, response) => {
    const url = `ws://${request.headers.host}/`;
    const websocket = { url, token: "t", version: 1, ...server.websocket };
    response.end(JSON.stringify({ websocket, ...server.version }));
  });
  new WebSocketServer({ server: http }).on("connection", async (socket: WebSocket) => {
    await once(socket, "message");
    for (const message of server.sends ?? [HELLO])
      socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
  });
  const door = await Loopback.listen(http);
  t.after(() => door.close());
  const robot = new Robot(door.origin, options);
  await robot.checkVersion();
  return robot.connect();
}

function checkFault(words: RegExp, server: Server, options?: RobotOptions): void {
  test(`a fault: ${words.source}`, (t) =>
    assert.rejects(
      async () => (await meet(t, server, options)).closed(),
      (error) => error instanceof Fault && words.test(error.message),
    ));
}

checkFault(/over 15 characters/, { websocket: { protocol_version: 1 } });
checkFault(/omitted key/, { websocket: { token: undefined } });
checkFault(/wins over/, { version: { mqtt: {} } });
checkFault(/letters in a version/, { version: { firmware: { version: "2.0-beta" } } });
checkFault(/8 KB/, { version: { note: "x".repeat(8192) } });
checkFault(/never polls/, { version: { activation: { code: "123456", message: "123456" } } });
checkFault(/no `transport`/, { sends: [{ ...HELLO, transport: undefined }] });
checkFault(/unescaped/, { sends: [{ ...HELLO, session_id: '"' }] });
checkFault(/ignores.*alert/, { sends: [HELLO, { type: "alert", message: "你好" }] });
checkFault(/20 ms was not announced/, { sends: [HELLO, ...encode(TONE, 20)] });
checkFault(/wrong length/, { sends: [HELLO, frame(3, PACKET).subarray(0, -1)] }, { framing: 3 });
checkFault(/32-bit/, {
  sends: [HELLO, { type: "mcp", payload: { jsonrpc: "2.0", id: "1", method: "initialize" } }],
});

test("audio outside an answer is dropped, and after one the robot listens again", async (t) => {
  const tts = (state: string) => ({ type: "tts", state });
  const talk = await meet(t, { sends: [HELLO, PACKET, tts("start"), tts("stop"), PACKET] });
  await talk.until(() => talk.dropped === 2 && talk.state === "listening");
  assert.deepEqual((await talk.answer()).packets, []);
  assert.deepEqual(talk.log.at(-1)?.message, {
    session_id: "1",
    type: "listen",
    state: "start",
    mode: "auto",
  });
});

/** Of packets that come at `times` after `tts start`. */
function fates(...times: number[]): string[] {
  const speaker = new Speaker(40);
  speaker.start({ at: 0, earliest: 0 });
  return times.map((at) => speaker.take({ at, earliest: at }, 60));
}

test("the speaker drops what comes too soon or too fast, and notices what comes late", () => {
  assert.deepEqual(fates(5, 100, 160, 221), ["dropped", "played", "played", "late"]);
  const burst = fates(...Array<number>(42).fill(100), 160);
  assert.deepEqual(burst.slice(40), ["played", "dropped", "played"]);
});

test("a sound survives Opus", () => {
  const packets = encode(TONE, 60);
  assert.deepEqual(new Set(packets.map(durationOf)), new Set([60]));
  assert.equal(Math.round(pitchOf(decode(packets.slice(0, -1))) / 40) * 40, 440);
});

test("tools come in pages, the user's run unlisted, and an error has no code", () => {
  const tools = new Tools();
  const ask = (method: string, params: object) =>
    JSON.stringify(tools.answer({ jsonrpc: "2.0", id: 1, method, params }));
  const cursor = JSON.parse(ask("tools/list", {})).result.nextCursor;
  assert.doesNotMatch(ask("tools/list", {}), /set_theme/);
  assert.match(ask("tools/list", { cursor }), /set_theme/);
  assert.doesNotMatch(ask("tools/list", { cursor }), /reboot|nextCursor/);
  assert.match(ask("tools/list", { cursor, withUserTools: true }), /reboot/);
  assert.match(ask("tools/call", { name: "self.reboot" }), /"isError":false/);
  assert.deepEqual(JSON.parse(ask("tools/call", { name: "self.audio_speaker.set_volume" })).error, {
    message: "Missing valid argument: volume",
  });
});
