// Files dragged in from the system. The window takes them itself and reports them through the
// host; a browser raises HTML events.

import type { FileDrop } from "./bindings";
import { download, subscribe } from "./client";

/** What a drag is over, or null once it has left. With `read`, it was dropped there. */
export type Drag = { over: Element | null; read?: (() => Promise<File>)[] };

/** A browser types a file by its name, and so do we. The host goes by the content. */
const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  webp: "image/webp",
  gif: "image/gif",
};

async function fetchDropped({ id, name }: FileDrop["files"][number]): Promise<File> {
  const type = TYPES[name.split(".").at(-1)?.toLowerCase() ?? ""];
  return new File([await download("app.droppedFile", { id })], name, { type });
}

export function watchWindowDrags(onDrag: (drag: Drag) => void): () => void {
  return subscribe(
    "app.drops",
    null,
    ({ phase, x, y, files }) =>
      onDrag({
        over: phase === "leave" ? null : document.elementFromPoint(x, y),
        read: phase === "drop" ? files.map((file) => () => fetchDropped(file)) : undefined,
      }),
    () => onDrag({ over: null }),
  );
}

export function watchBrowserDrags(onDrag: (drag: Drag) => void): () => void {
  function listener(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise a file that misses its target replaces the app.
    event.preventDefault();
    const target = event.type === "dragleave" ? event.relatedTarget : event.target;
    const files = [...event.dataTransfer.files];
    onDrag({
      over: target instanceof Element ? target : null,
      read: event.type === "drop" ? files.map((file) => async () => file) : undefined,
    });
  }

  const types = ["dragenter", "dragover", "dragleave", "drop"] as const;
  for (const type of types) document.addEventListener(type, listener);
  return () => {
    for (const type of types) document.removeEventListener(type, listener);
  };
}
