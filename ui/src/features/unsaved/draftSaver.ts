import { toast } from "../../design";
import { toHostError, trackSave } from "../../host";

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
  let hasWarned = false;

  /** Once until a write succeeds, not at every key. */
  function warn(thrown: unknown): void {
    const error = toHostError(thrown);
    if (error.code !== "storage" || hasWarned) return;
    hasWarned = true;
    toast.error({ ...error, message: `输入的文字没能存为草稿，退出后会丢失。\n${error.message}` });
  }

  return () => {
    saved = saved.then((previous) => {
      const text = read();
      if (text === previous) return previous;
      // After a failure the text is still on screen, and the next change tries again.
      return write(text).then(
        () => {
          hasWarned = false;
          return text;
        },
        (thrown) => {
          warn(thrown);
          return previous;
        },
      );
    });
    trackSave(saved);
  };
}
