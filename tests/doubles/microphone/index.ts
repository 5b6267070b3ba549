// The only sound device that real ALSA finds when `ALSA_CONFIG_PATH` names `config`.

import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { type Sound, tone } from "../wav.ts";

export class Microphone {
  readonly config: string;
  readonly #plugin: string;
  readonly #samples: string;

  constructor(folder: string) {
    this.config = join(folder, "alsa.conf");
    this.#plugin = join(folder, "plugin.so");
    this.#samples = join(folder, "samples");
    mkdirSync(folder);
    writeFileSync(this.config, "pcm {}\n");
  }

  /** Plugs it in. Each recording hears `sound` from its start, over and over, `speed` times as fast. */
  play({ rate, channels, pcm }: Sound = tone(), speed = 1): void {
    const source = join(import.meta.dirname, "plugin.c");
    if (!existsSync(this.#plugin))
      execFileSync("cc", ["-shared", "-fPIC", "-o", this.#plugin, source, "-lasound"]);
    writeFileSync(this.#samples, pcm);
    const device = `samples "${this.#samples}" rate ${rate} channels ${channels} speed ${speed}`;
    // ALSA notices a new file at once, and a changed one only after a second.
    writeFileSync(
      `${this.config}.new`,
      `pcm_type.microphone.lib "${this.#plugin}"\npcm.default { type microphone ${device} }\n`,
    );
    renameSync(`${this.config}.new`, this.config);
  }

  unplug(): void {
    rmSync(this.#samples);
  }

  isOpenIn(pid: number | undefined): boolean {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => {
      try {
        return readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith(this.#samples);
      } catch {
        // It has been closed meanwhile.
        return false;
      }
    });
  }
}
