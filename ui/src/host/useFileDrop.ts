import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { HostError } from "./bindings";
import { type Drag, watchBrowserDrags, watchWindowDrags } from "./drags";
import { inWindow } from "./tauri";

type Target = {
  ref: RefObject<Element | null>;
  setOver: (over: boolean) => void;
  take: (read: NonNullable<Drag["read"]>) => void;
};

const targets = new Set<Target>();
let stopWatching: (() => void) | undefined;

function innermost(element: Element | null): Target | undefined {
  if (!element) return undefined;
  return (
    [...targets].find(({ ref }) => ref.current === element) ?? innermost(element.parentElement)
  );
}

function route({ over, read }: Drag): void {
  const hit = innermost(over);
  for (const target of targets) target.setOver(target === hit && !read);
  if (read) hit?.take(read);
}

/**
 * Makes an element take files dropped from the system, and says whether some are over it now.
 * Of nested targets, only the innermost counts. `onError` hears of each file that cannot be read.
 */
export function useFileDrop(
  ref: RefObject<Element | null>,
  onFiles: (files: File[]) => void,
  onError: (error: HostError) => void,
): boolean {
  const [isOver, setOver] = useState(false);
  const take = useEffectEvent<Target["take"]>(async (read) => {
    const files: File[] = [];
    for (const next of read) await next().then((file) => files.push(file), onError);
    if (files.length > 0) onFiles(files);
  });

  useEffect(() => {
    const target: Target = { ref, setOver, take: (read) => take(read) };
    targets.add(target);
    stopWatching ??= (inWindow ? watchWindowDrags : watchBrowserDrags)(route);
    return () => {
      targets.delete(target);
      if (targets.size > 0) return;
      stopWatching?.();
      stopWatching = undefined;
    };
  }, [ref]);

  return isOver;
}
