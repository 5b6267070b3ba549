import { useEffect, useRef, useState } from "react";
import type { HostError, Streams } from "./bindings";
import { subscribe } from "./client";

type Name =
  "backup.create" | "backup.restore" | "school.save" | "school.restore" | "projects.importZip";

type JobState =
  | { phase: "idle"; error: HostError | null }
  | { phase: "running"; done: number; total: number }
  | { phase: "done"; notes: string[] };

export type Job<Params> = {
  state: JobState;
  /** `onDone` runs once the host has let go of the work, and may start more. */
  start: (params: Params, onDone?: (notes: string[]) => void) => void;
  /** Cancels it if it is running. */
  reset: () => void;
};

const IDLE: JobState = { phase: "idle", error: null };
const CUT_SHORT: HostError = {
  code: "cancelled",
  message: "还没完成就中断了，请重试。",
  detail: null,
};

/** Subscribing starts the work, so unlike `useStream` this does it only when told to. */
export function useJob<N extends Name>(name: N): Job<Streams[N]["params"]> {
  const [state, setState] = useState<JobState>(IDLE);
  const cancel = useRef<() => void>(undefined);
  useEffect(() => () => cancel.current?.(), []);

  function start(params: Streams[N]["params"], onDone?: (notes: string[]) => void): void {
    let notes: string[] | null = null;
    cancel.current?.();
    setState({ phase: "running", done: 0, total: 0 });
    cancel.current = subscribe<Name>(
      name,
      params,
      (event) => {
        if (event.type === "done") notes = event.notes;
        else setState({ phase: "running", done: event.done, total: event.total });
      },
      (error) => {
        setState(notes ? { phase: "done", notes } : { phase: "idle", error: error ?? CUT_SHORT });
        if (notes) onDone?.(notes);
      },
    );
  }

  function reset(): void {
    cancel.current?.();
    setState(IDLE);
  }

  return { state, start, reset };
}
