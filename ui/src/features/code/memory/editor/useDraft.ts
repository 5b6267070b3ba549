import { useState } from "react";
import type { MemoryCard } from "../../../../host";
import { useAccountKey } from "../../../account";
import { type Draft, draftOf } from "./draft";

/** Going back in history asks nothing, so a draft waits here for its page to open again. */
const waiting = new Map<string, Draft>();

type Editing = {
  draft: Draft | undefined;
  start: (card?: MemoryCard) => void;
  set: (draft: Draft | undefined) => void;
};

export function useDraft(projectId: string): Editing {
  const key = `${useAccountKey()}/${projectId}`;
  const [draft, setDraft] = useState(waiting.get(key));
  function set(next: Draft | undefined): void {
    if (next) waiting.set(key, next);
    else waiting.delete(key);
    setDraft(next);
  }
  return { draft, set, start: (card) => set(draftOf(card ?? null)) };
}
