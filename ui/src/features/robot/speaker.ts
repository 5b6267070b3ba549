import type { HostError } from "../../host";

/** Plays WAV files, one at a time. */
export type Speaker = {
  /** Ends when the sound does or `signal` stops it, and fails if this computer cannot play it. */
  play: (wav: ArrayBuffer, signal: AbortSignal) => Promise<void>;
  /** A muted sound takes as long as ever, which keeps its subtitle in step. */
  mute: (muted: boolean) => void;
};

const SILENT = "这台电脑没能播放声音，请检查扬声器或耳机。";

export function createSpeaker(): Speaker {
  let muted = false;
  let current: HTMLAudioElement | undefined;
  return {
    mute(next) {
      muted = next;
      if (current) current.muted = next;
    },
    async play(wav, signal) {
      if (signal.aborted) return;
      const url = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
      const audio = new Audio(url);
      audio.muted = muted;
      current = audio;
      try {
        await new Promise((resolve, reject) => {
          signal.addEventListener("abort", resolve);
          // A headset's button pauses it, and nothing here would start it again.
          audio.onpause = resolve;
          audio.onended = resolve;
          audio.onerror = reject;
          audio.play().catch(reject);
        });
      } catch {
        throw {
          code: "internal",
          message: SILENT,
          detail: audio.error?.message || null,
        } satisfies HostError;
      } finally {
        // Lets go of the file first, or a sound that is still loading would report it missing.
        audio.removeAttribute("src");
        audio.load();
        URL.revokeObjectURL(url);
      }
    },
  };
}
