import { useEffect, useRef, useState } from "react";
import { call, type HostError, type Module, subscribe } from "../../host";

export type DictationState =
  | { phase: "idle"; error: HostError | null }
  | { phase: "opening" }
  /** The latest levels, oldest first, each from 0 to 1. */
  | { phase: "listening"; levels: number[]; seconds: number }
  | { phase: "transcribing" };

type Target = {
  /** Moves to the field that the words go to. */
  focus: () => void;
  /** Whether the server has said that it has no model for this. */
  missing: boolean;
};

export type Dictation = {
  state: DictationState;
  start: () => void;
  finish: () => void;
  /** Closes the microphone at once and discards everything. Also dismisses an error. */
  cancel: () => void;
} & Target;

export const LEVELS_KEPT = 48;
const IDLE: DictationState = { phase: "idle", error: null };

/** A recording lasts no longer than the component, which is one conversation's. */
export function useDictation(
  module: Module,
  onText: (text: string) => void,
  target: Target,
): Dictation {
  const [state, setState] = useState<DictationState>(IDLE);
  const recording = useRef<{ recordingId: string; stop: () => void }>(undefined);
  useEffect(() => () => recording.current?.stop(), []);

  function end(error: HostError | null): void {
    recording.current?.stop();
    recording.current = undefined;
    setState({ phase: "idle", error });
  }

  function start(): void {
    if (recording.current) return;
    const recordingId = crypto.randomUUID();
    let levels: number[] = [];
    setState({ phase: "opening" });
    const stop = subscribe(
      "voice.record",
      { recordingId, module },
      (event) => {
        if (event.type === "listening") {
          levels = [...levels, event.level].slice(-LEVELS_KEPT);
          setState({ phase: "listening", levels, seconds: event.seconds });
        } else if (event.type === "transcribing") {
          setState({ phase: "transcribing" });
        } else {
          end(null);
          onText(event.text.trim());
        }
      },
      end,
    );
    recording.current = { recordingId, stop };
  }

  function finish(): void {
    if (state.phase !== "listening" || !recording.current) return;
    // It fails only if the recording has ended already, and then the stream says how.
    call("voice.finish", { recordingId: recording.current.recordingId }).catch(() => {});
  }

  return { ...target, state, start, finish, cancel: () => end(null) };
}
