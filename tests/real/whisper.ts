// whisper.cpp's server and a spoken clip, installed under `target/real` the first time.

import { execFileSync } from "node:child_process";
import {
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { type Computer, REPOSITORY } from "../e2e/support/computer.ts";

export const SENTENCE = "Please make a small game with a green snake and a red apple.";

const FOLDER = join(REPOSITORY, "target/real");
const PREFIX = join(FOLDER, "env");
const PROGRAMS = ["whisper.cpp=1.8.3", "python=3.12", "pip"];
/** Piper is under the GPL. It only makes the clip, and nothing of it is shipped. */
const LIBRARIES = ["piper-tts==1.8.0", "huggingface_hub==2.8.0", "safetensors==0.8.0"];

/** Needs `micromamba`, and the network unless it has run before. Gives the clip, a WAV. */
export function install(): Buffer {
  const [python, script] = [join(PREFIX, "bin/python"), join(import.meta.dirname, "prepare.py")];
  unlessDone("installed", [PROGRAMS, LIBRARIES], () => {
    rmSync(PREFIX, { recursive: true, force: true });
    const create = ["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"];
    run("micromamba", ...create, "-p", PREFIX, ...PROGRAMS);
    run(python, "-m", "pip", "install", "--quiet", ...LIBRARIES);
  });
  unlessDone("prepared", [SENTENCE, readFileSync(script, "utf8")], () => {
    run(python, script, FOLDER, SENTENCE);
  });
  return readFileSync(join(FOLDER, "clip.wav"));
}

function unlessDone(name: string, inputs: unknown, work: () => void): void {
  const [stamp, wanted] = [join(FOLDER, name), JSON.stringify(inputs)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  work();
  writeFileSync(stamp, wanted);
}

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ["ignore", 2, 2] });
}

/** Gives its base URL, in OpenAI's shape. */
export async function startWhisper(computer: Computer): Promise<string> {
  const server = computer.start(join(PREFIX, "bin/whisper-server"), [
    ...["--model", join(FOLDER, "whisper.bin"), "--threads", "1", "--no-timestamps"],
    // Five seconds of sound instead of thirty, or a busy machine outlasts the server's patience.
    ...["--audio-ctx", "256", "--best-of", "1", "--no-fallback"],
    ...["--host", "127.0.0.1", "--port", "0", "--inference-path", "/v1/audio/transcriptions"],
  ]);
  const port = () => listeningPort(server.child.pid);
  await server.whileRunning(expect.poll(port, { timeout: 60_000 }).toBeDefined());
  return `http://127.0.0.1:${port()}/v1`;
}

/** It does not say which port the system gave it. */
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
