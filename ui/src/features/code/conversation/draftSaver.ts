const PAUSE_MS = 400;

export type DraftSaver = {
  /** Saves once typing pauses. */
  schedule: () => void;
  flush: () => void;
};

/**
 * Keeps the host's copy of a draft up to date. Writes go one at a time, so an old text cannot
 * overtake a newer one, and none starts before `stored`, the host's copy, has been read.
 */
export function createDraftSaver(
  stored: Promise<string>,
  read: () => string,
  write: (text: string) => Promise<unknown>,
): DraftSaver {
  let saved = stored;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    clearTimeout(timer);
    saved = saved.then((previous) => {
      const text = read();
      if (text === previous) return previous;
      // After a failure the text is still on screen, and the next flush tries again.
      return write(text).then(
        () => text,
        () => previous,
      );
    });
  }

  return {
    flush,
    schedule() {
      clearTimeout(timer);
      timer = setTimeout(flush, PAUSE_MS);
    },
  };
}
