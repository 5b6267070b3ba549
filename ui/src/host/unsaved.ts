// What the host does not have yet, and so would be lost if the page went away now.

const saves = new Set<Promise<unknown>>();
const edits = new Set<{ label: string }>();

/** Makes quitting and signing out wait for `save`. */
export function trackSave(save: Promise<unknown>): void {
  const done = () => saves.delete(save);
  saves.add(save);
  save.then(done, done);
}

/** Waits for every tracked save, including those that begin meanwhile. Never rejects. */
export async function savesSettled(): Promise<void> {
  while (saves.size > 0) await Promise.allSettled(saves);
}

/** Names something that only the user can save, until the result is called. */
export function holdUnsaved(label: string): () => void {
  const edit = { label };
  edits.add(edit);
  return () => edits.delete(edit);
}

export function unsavedEdits(): string[] {
  return [...edits].map(({ label }) => label);
}
