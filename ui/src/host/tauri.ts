import { Channel, invoke } from "@tauri-apps/api/core";
import { toHostError } from "./error";
import { type Frame, paramsHeader, type Transport } from "./transport";

export const inWindow = "__TAURI_INTERNALS__" in window;

/** The desktop window's transport: Tauri commands, and one Channel per stream. */
export function tauriTransport(): Transport {
  let lastId = 0;
  return {
    call: (name, params) => invoke("call", { name, params }),

    upload: (name, params, bytes) =>
      invoke("upload", new Uint8Array(bytes), {
        headers: { "x-name": name, ...paramsHeader(params) },
      }),

    // Tauri answers with a list of numbers when it has had to fall back from its own protocol.
    download: async (name, params) =>
      new Uint8Array(await invoke<ArrayBuffer>("download", { name, params })).buffer,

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
