import type { Commands, HostError, Streams } from "./bindings";
import { browserTransport, takeToken } from "./browser";
import { toHostError } from "./error";
import { tauriTransport } from "./tauri";

const transport =
  "__TAURI_INTERNALS__" in window ? tauriTransport() : browserTransport(takeToken());

/** Runs a host command. It only ever rejects with a `HostError`. */
export async function call<Name extends keyof Commands>(
  name: Name,
  params: Commands[Name]["params"],
): Promise<Commands[Name]["result"]> {
  try {
    return (await transport.call(name, params)) as Commands[Name]["result"];
  } catch (thrown) {
    throw toHostError(thrown);
  }
}

/**
 * Listens to a host stream until it ends or the returned function is called.
 * Neither callback runs after that.
 */
export function subscribe<Name extends keyof Streams>(
  name: Name,
  params: Streams[Name]["params"],
  onEvent: (event: Streams[Name]["event"]) => void,
  onEnd: (error: HostError | null) => void,
): () => void {
  let live = true;
  const cancel = transport.subscribe(name, params, (frame) => {
    if (!live) return;
    if ("end" in frame) {
      live = false;
      onEnd(frame.end);
    } else {
      onEvent(frame.event as Streams[Name]["event"]);
    }
  });
  return () => {
    if (live) cancel();
    live = false;
  };
}
