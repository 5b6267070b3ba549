// One 试聊: its turns, and the order in which their sentences are heard.

import { createStore, type StoreApi } from "zustand";
import {
  call,
  download,
  type HostError,
  type RobotTurn,
  type Streams,
  subscribe,
  toHostError,
} from "../../../host";
import { LEVELS_KEPT } from "../../composing";
import type { Speaker } from "../speaker";

type TrialEvent = Streams["robot.trial"]["event"];

export type Exchange = {
  id: string;
  heard: string;
  /** The sentences whose sound has begun. */
  said: string[];
  /** The server's record, once all of it has been heard. */
  turn: RobotTurn | null;
  interrupted: boolean;
};

export type TrialState = {
  phase: "idle" | "opening" | "listening" | "thinking" | "speaking";
  exchanges: Exchange[];
  emotion: string | null;
  levels: number[];
  seconds: number;
  muted: boolean;
  failure: { error: HostError; ofMicrophone: boolean } | null;
};

export type Trial = {
  store: StoreApi<TrialState>;
  /** Null listens to the microphone. `onUnsent` runs if it fails before any of the answer comes. */
  say: (text: string | null, onUnsent?: () => void) => void;
  finishRecording: () => void;
  interrupt: () => void;
  mute: (muted: boolean) => void;
  /** Lets the agent bring its memory up to date, and starts afresh. */
  end: () => Promise<unknown>;
};

export function createTrial(agentId: string, speaker: Speaker): Trial {
  const store = createStore<TrialState>(() => ({
    phase: "idle",
    exchanges: [],
    emotion: null,
    levels: [],
    seconds: 0,
    muted: false,
    failure: null,
  }));
  const { getState: get, setState: set } = store;
  let current: { id: string; stop: () => void } | undefined;

  function amend(id: string, change: (exchange: Exchange) => Partial<Exchange>): void {
    set({
      exchanges: get().exchanges.map((each) =>
        each.id === id ? { ...each, ...change(each) } : each,
      ),
    });
  }

  function interrupt(): void {
    if (current) amend(current.id, () => ({ interrupted: true }));
    current?.stop();
    current = undefined;
    set({ phase: "idle", failure: null });
  }

  function say(text: string | null, onUnsent?: () => void): void {
    interrupt();
    const id = crypto.randomUUID();
    const stopping = new AbortController();
    let queue = Promise.resolve();
    let answered = false;

    /** Sentences come faster than they are spoken, so what follows one waits for its sound. */
    function inTurn(step: () => void | Promise<void>): void {
      queue = queue.then(() => (stopping.signal.aborted ? undefined : step()));
    }

    function hear(heard: string): void {
      const earlier = get().exchanges.filter((each) => each.id !== id);
      set({
        phase: "thinking",
        exchanges: [...earlier, { id, heard, said: [], turn: null, interrupted: false }],
      });
    }

    function speak(sentence: string, soundId: string | null): void {
      // Fetched at once, so that no gap opens between sentences.
      const sound = soundId === null ? null : download("robot.sound", { soundId });
      const fetched = Promise.allSettled([sound]);
      inTurn(async () => {
        await fetched;
        if (stopping.signal.aborted) return;
        set({ phase: "speaking" });
        amend(id, ({ said }) => ({ said: [...said, sentence] }));
        try {
          if (sound) await speaker.play(await sound, stopping.signal);
        } catch (thrown) {
          set({ failure: { error: toHostError(thrown), ofMicrophone: false } });
        }
      });
    }

    function receive(event: TrialEvent): void {
      if (event.type === "listening") {
        if (get().phase === "thinking") return;
        const levels = [...get().levels, event.level].slice(-LEVELS_KEPT);
        set({ phase: "listening", levels, seconds: event.seconds });
      } else if (event.type === "heard") {
        hear(event.text);
      } else if (event.type === "emotion") {
        inTurn(() => set({ emotion: event.emotion }));
      } else {
        // Recognition can fail, and then an apology comes with nothing heard.
        if (!get().exchanges.some((each) => each.id === id)) hear("");
        answered = true;
        if (event.type === "sentence") speak(event.text, event.soundId);
        else inTurn(() => amend(id, () => ({ turn: event.turn })));
      }
    }

    function finish(error: HostError | null): void {
      inTurn(() => {
        current = undefined;
        set({ phase: "idle" });
        if (!error) return;
        set({ failure: { error, ofMicrophone: text === null && !answered } });
        if (answered || text === null) return;
        set({ exchanges: get().exchanges.filter((each) => each.id !== id) });
        onUnsent?.();
      });
    }

    set({ phase: "opening", emotion: null, levels: [] });
    if (text !== null) hear(text);
    const unsubscribe = subscribe("robot.trial", { agentId, turnId: id, text }, receive, finish);
    current = {
      id,
      stop() {
        unsubscribe();
        stopping.abort();
      },
    };
  }

  return {
    store,
    say,
    interrupt,
    finishRecording() {
      if (!current || get().phase !== "listening") return;
      set({ phase: "thinking" });
      // It fails only if the recording has ended already, and then the stream says how.
      call("robot.finishRecording", { turnId: current.id }).catch(() => {});
    },
    mute(muted) {
      speaker.mute(muted);
      set({ muted });
    },
    async end() {
      interrupt();
      if (get().exchanges.length === 0) return;
      set({ exchanges: [], emotion: null });
      await call("robot.endTrial", { agentId });
    },
  };
}
