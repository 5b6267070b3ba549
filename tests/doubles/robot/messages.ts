// What the firmware demands of the server's JSON.

import { insist, isObject, type Json, objectIn } from "./fault.ts";

const EMOTIONS = `neutral happy laughing funny sad angry crying loving embarrassed surprised shocked
  thinking winking cool relaxed delicious kissy confident sleepy silly confused`.split(/\s+/);

export interface Activation {
  code: string;
  challenge: string;
  message: string;
}

export interface VersionReply {
  websocket?: { url?: string; token?: string; version?: number };
  activation?: Activation;
}

export function readVersionReply(status: number, text: string): VersionReply {
  insist(status === 200, `check-version answered ${status}: ${text}`);
  insist(Buffer.byteLength(text) < 8192, "a check-version reply of 8 KB or more");
  const { mqtt, firmware, websocket, activation, server_time: time } = objectIn(text);
  insist(mqtt === undefined, "`mqtt` wins over `websocket`");
  if (isObject(firmware))
    insist(/^\d+(\.\d+)*$/.test(`${firmware.version}`), "letters in a version crash the robot");
  if (isObject(time)) insist(Number(time.timestamp) > 1e12, "the time is not in milliseconds");
  if (isObject(websocket)) {
    for (const key of Object.keys(websocket))
      insist(key.length <= 15, `the key ${key} is over 15 characters, which aborts the firmware`);
    const { url, token, version } = websocket;
    insist(typeof url === "string" && typeof token === "string", "an omitted key keeps its value");
    insist(version === 1 || version === 2 || version === 3, "the version is not 1, 2 or 3");
  }
  if (activation === undefined) {
    insist(isObject(websocket), "with no `websocket` the robot uses MQTT");
  } else {
    const { code, challenge, message } = isObject(activation) ? activation : ({} as Json);
    insist(typeof code === "string" && /^\d+$/.test(code), "the robot can speak only digits");
    insist(typeof challenge === "string" && challenge, "with no challenge the robot never polls");
    insist(typeof message === "string" && message.includes(code), "the screen shows no code");
  }
  return { websocket, activation } as VersionReply;
}

/** Gives the session's id, and how long a packet may be. */
export function readHello({ transport, session_id: id = "", audio_params: audio }: Json) {
  insist(transport !== undefined, "a hello with no `transport` crashes the robot");
  insist(transport === "websocket", "a hello with another transport is ignored");
  insist(typeof id === "string" && JSON.stringify(id) === `"${id}"`, "the id is echoed unescaped");
  const { sample_rate: rate, frame_duration: frameMs } = isObject(audio) ? audio : ({} as Json);
  insist([8000, 12_000, 16_000, 24_000, 48_000].includes(rate as number), "not a rate of Opus");
  insist(typeof frameMs === "number", "a hello with no frame duration");
  return { sessionId: id, frameMs };
}

export function checkMessage(message: Json): void {
  const has = (...keys: string[]) => keys.every((key) => typeof message[key] === "string");
  const { type, state, emotion } = message;
  const isUnderstood = {
    hello: true,
    stt: has("text"),
    tts: state === "start" || state === "stop" || (state === "sentence_start" && has("text")),
    llm: EMOTIONS.includes(`${emotion}`),
    alert: has("status", "message", "emotion"),
    system: message.command === "reboot",
    mcp: isObject(message.payload),
  }[`${type}`];
  insist(type !== "tts" || has("state"), "`tts` with no state crashes the robot");
  insist(isUnderstood, `the robot ignores ${JSON.stringify(message)}`);
}
