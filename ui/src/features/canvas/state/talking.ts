// The draft, and what is said to the design agent.

import { call, toHostError, trackSave } from "../../../host";
import { createDraftSaver } from "../../unsaved/draftSaver";
import type { Mirror } from "./mirror";
import { runningRun } from "./shown";
import { isUnknown, type Outgoing, paragraphs, type Store } from "./state";

export type Talking = {
  setDraft: (draft: string) => void;
  /** Adds a paragraph to the draft. */
  addToDraft: (text: string) => void;
  /** Sends the draft, or else these words, which leaves the draft alone. */
  say: (words?: string) => Promise<void>;
  /** Repeats the message whose outcome is unknown. */
  sayAgain: () => Promise<void>;
  dismissSayError: () => void;
};

type Parts = { workspaceId: string; store: Store; mirror: Mirror; flush: () => Promise<boolean> };

export function createTalking({ workspaceId, store, mirror, flush }: Parts): Talking {
  const { getState: get, setState: set } = store;

  const stored = call("canvas.draft", { workspaceId })
    .catch(() => "")
    .then((text) => {
      set({ draft: paragraphs(text, get().draft) });
      return text;
    });
  // A message counts as unsent until the server has it, so that quitting cannot lose it.
  const unsent = () => paragraphs(get().outgoing?.text, get().draft);
  const save = createDraftSaver(stored, unsent, (text) =>
    call("canvas.setDraft", { workspaceId, text }),
  );

  store.subscribe(({ workspace, outgoing, draft }, before) => {
    if (outgoing && workspace?.runs.some(({ id }) => id === outgoing.operationId))
      set({ outgoing: null });
    else if (draft !== before.draft || outgoing !== before.outgoing) save();
  });

  async function deliver({ operationId, text }: Outgoing): Promise<void> {
    try {
      mirror.learn({ runs: [await call("canvas.say", { workspaceId, operationId, text })] });
    } catch (thrown) {
      // The run may have shown up meanwhile.
      if (get().outgoing?.operationId !== operationId) return;
      const error = toHostError(thrown);
      if (isUnknown(error)) set({ outgoing: { operationId, text, unknown: error } });
      else set({ outgoing: null, draft: unsent(), sayError: error });
    }
  }

  async function say(words?: string): Promise<void> {
    const { draft, outgoing } = get();
    const text = (words ?? draft).trim();
    if (!text || outgoing || runningRun(get())) return;
    const message = { operationId: crypto.randomUUID(), text, unknown: null };
    set({ outgoing: message, sayError: null, draft: words === undefined ? "" : draft });
    // The agent must see the form that the user sees. If it cannot, the form says why.
    if (await flush()) await deliver(message);
    else set({ outgoing: null, draft: unsent() });
  }

  return {
    setDraft: (draft) => set({ draft }),
    addToDraft: (text) => set({ draft: paragraphs(get().draft.trimEnd(), text) }),
    say(words) {
      const said = say(words);
      trackSave(said);
      return said;
    },
    dismissSayError: () => set({ sayError: null }),
    async sayAgain() {
      const { outgoing } = get();
      if (!outgoing?.unknown) return;
      set({ outgoing: { ...outgoing, unknown: null } });
      await deliver(outgoing);
    },
  };
}
