// whisper.cpp's server, Piper and a spoken clip, installed under `target/real` the first time.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Computer } from "../e2e/support/computer.ts";
import { environment, FOLDER, run, unlessDone } from "./conda.ts";

export const SENTENCE = "Please make a small game with a green snake and a red apple.";

/** Piper is under the GPL. It runs as a process of its own, and nothing of it is shipped. */
const LIBRARIES = ["piper-tts==1.8.0", "huggingface_hub==2.8.0", "safetensors==0.8.0"];

const program = (name: string) => join(environment("env", ["whisper.cpp=1.8.3"], LIBRARIES), name);

/** Gives the clip, a WAV. */
export function install(): Buffer {
  const [python, script] = [program("python"), join(import.meta.dirname, "prepare.py")];
  unlessDone("prepared", [SENTENCE, readFileSync(script, "utf8")], () => {
    run(python, script, FOLDER, SENTENCE);
  });
  return readFileSync(join(FOLDER, "clip.wav"));
}

/** Gives its base URL, in OpenAI's shape. */
export async function startWhisper(computer: Computer): Promise<string> {
  const server = computer.start(program("whisper-server"), [
    ...["--model", join(FOLDER, "whisper.bin"), "--threads", "1", "--no-timestamps"],
    // Five seconds of sound instead of thirty, or a busy machine outlasts the server's patience.
    ...["--audio-ctx", "256", "--best-of", "1", "--no-fallback"],
    ...["--host", "127.0.0.1", "--port", "0", "--inference-path", "/v1/audio/transcriptions"],
  ]);
  const port = () => listeningPort(server.child.pid);
  await server.whileRunning(expect.poll(port, { timeout: 60_000 }).toBeDefined());
  return `http://127.0.0.1:${port()}/v1`;
}

/** Gives its base URL, in OpenAI's shape. It speaks at 22,050 Hz. */
export function startPiper(computer: Computer): Promise<string> {
  const script = join(import.meta.dirname, "voice.py");
  return computer.start(program("python"), [script, FOLDER]).firstLine();
}

export const wordsOf = (text: string) => text.toLowerCase().match(/[a-z]+/g);

/** Whisper's server does not say which port the system gave it. */
function listeningPort(pid: number | undefined): number | undefined {
  try {
    const files = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    const sockets = readFileSync(`/proc/${pid}/net/tcp`, "utf8").matchAll(
      /0100007F:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)/g,
    );
    const port = [...sockets].find(([, , inode]) => files.includes(`socket:[${inode}]`))?.[1];
    return port ? Number.parseInt(port, 16) : undefined;
  } catch {
    // It has closed a file meanwhile.
    return undefined;
  }
}
