import { trackSave } from "./unsaved";

/**
 * Keeps the host's copy of a draft up to date: call the result after every change. It never waits
 * for a pause in typing, because a crash gives no time to save. Writes go one at a time, so
 * an old text cannot overtake a newer one, and none starts before `stored` has been read.
 */
export function createDraftSaver(
  stored: Promise<string>,
  read: () => string,
  write: (text: string) => Promise<unknown>,
): () => void {
  let saved = stored;
  return () => {
    saved = saved.then((previous) => {
      const text = read();
      if (text === previous) return previous;
      // After a failure the text is still on screen, and the next change tries again.
      return write(text).then(
        () => text,
        () => previous,
      );
    });
    trackSave(saved);
  };
}
