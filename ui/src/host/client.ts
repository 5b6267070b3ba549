import type { Commands, Downloads, HostError, Streams, Uploads } from "./bindings";
import { browserTransport, takeToken } from "./browser";
import { toHostError } from "./error";
import { inWindow, tauriTransport } from "./tauri";

const transport = inWindow ? tauriTransport() : browserTransport(takeToken());

const MAX_UPLOAD_MB = 64;

/** Requests only ever reject with a `HostError`. */
async function request<Result>(send: () => Promise<unknown>): Promise<Result> {
  try {
    return (await send()) as Result;
  } catch (thrown) {
    throw toHostError(thrown);
  }
}

/** Runs a host command. */
export function call<Name extends keyof Commands>(
  name: Name,
  params: Commands[Name]["params"],
): Promise<Commands[Name]["result"]> {
  return request(() => transport.call(name, params));
}

/** Runs a host command that takes bytes. */
export function upload<Name extends keyof Uploads>(
  name: Name,
  params: Uploads[Name]["params"],
  bytes: Blob,
): Promise<Uploads[Name]["result"]> {
  return request(async () => {
    // The host would refuse it too, but only after all of it was read into memory.
    if (bytes.size > MAX_UPLOAD_MB * 1024 * 1024) {
      const message = `文件超过了 ${MAX_UPLOAD_MB} MB，请换一个小一些的。`;
      throw { code: "invalidInput", message, detail: null } satisfies HostError;
    }
    return transport.upload(name, params, await bytes.arrayBuffer());
  });
}

/** Runs a host command that answers with bytes. */
export function download<Name extends keyof Downloads>(
  name: Name,
  params: Downloads[Name]["params"],
): Promise<ArrayBuffer> {
  return request(() => transport.download(name, params));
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
