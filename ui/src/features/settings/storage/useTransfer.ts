import { useEffect, useRef, useState } from "react";
import { type HostError, type Streams, subscribe } from "../../../host";

type Name = "backup.create" | "backup.restore";

export type TransferState =
  | { phase: "idle"; error: HostError | null }
  | { phase: "running"; done: number; total: number }
  | { phase: "done"; notes: string[] };

export type Transfer<Params> = {
  state: TransferState;
  start: (params: Params) => void;
  /** Cancels it if it is running. */
  reset: () => void;
};

const IDLE: TransferState = { phase: "idle", error: null };
const CUT_SHORT: HostError = {
  code: "cancelled",
  message: "还没完成就中断了，请重试。",
  detail: null,
};

/** Subscribing starts the work, so unlike `useStream` this does it only when told to. */
export function useTransfer<N extends Name>(name: N): Transfer<Streams[N]["params"]> {
  const [state, setState] = useState<TransferState>(IDLE);
  const cancel = useRef<() => void>(undefined);
  useEffect(() => () => cancel.current?.(), []);

  function start(params: Streams[N]["params"]): void {
    cancel.current?.();
    setState({ phase: "running", done: 0, total: 0 });
    cancel.current = subscribe<Name>(
      name,
      params,
      (event) =>
        setState(
          event.type === "done"
            ? { phase: "done", notes: event.notes }
            : { phase: "running", done: event.done, total: event.total },
        ),
      (error) =>
        setState((last) =>
          last.phase === "done" ? last : { phase: "idle", error: error ?? CUT_SHORT },
        ),
    );
  }

  function reset(): void {
    cancel.current?.();
    setState(IDLE);
  }

  return { state, start, reset };
}
