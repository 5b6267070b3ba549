import { Channel, invoke } from "@tauri-apps/api/core";
import { toHostError } from "./error";
import type { Frame, Transport } from "./transport";

/** The desktop window's transport: Tauri commands, and one Channel per stream. */
export function tauriTransport(): Transport {
  let lastId = 0;
  return {
    call: (name, params) => invoke("call", { name, params }),

    subscribe(name, params, onFrame) {
      const id = ++lastId;
      const channel = new Channel<Frame>(onFrame);
      const started = invoke("subscribe", { id, name, params, channel });
      started.catch((thrown: unknown) => onFrame({ end: toHostError(thrown) }));
      return () => {
        // Commands run concurrently, so an earlier cancel could overtake the subscription.
        // A failure here means that there is no stream left to cancel.
        started.then(() => invoke("unsubscribe", { id })).catch(() => {});
      };
    },
  };
}
