import { createStore, type StoreApi } from "zustand";
import {
  type ConversationRef,
  call,
  type HostError,
  type Message,
  toHostError,
} from "../../../host";
import { createDraftSaver } from "./draftSaver";
import { follow } from "./follow";
import { prepend, type Transcript } from "./reducer";

/** A message that was sent and has not come back in the transcript yet. */
export type Outgoing = Message & { queued: boolean };

export type View = {
  transcript: Transcript | null;
  /** Why the transcript is no longer being followed. */
  watchError: HostError | null;
  draft: string;
  outgoing: Outgoing[];
  sendError: HostError | null;
};

export type Conversation = {
  ref: ConversationRef;
  store: StoreApi<View>;
  /** Follows the host until the result is called. The draft and sends outlive that. */
  open: () => () => void;
  reconnect: () => void;
  setDraft: (text: string) => void;
  saveDraft: () => void;
  /** Sends `text`, and empties the composer if that is what it holds. Never rejects. */
  send: (text: string) => Promise<void>;
  /** Takes a message out of the queue and back into the composer. */
  withdraw: (message: Message) => Promise<void>;
  loadEarlier: () => Promise<void>;
};

function joinDrafts(...texts: string[]): string {
  return texts.filter((text) => text !== "").join("\n\n");
}

function holds({ nodes, state }: Transcript, id: string): boolean {
  return nodes.has(id) || state.queue.some((message) => message.id === id);
}

export function createConversation(ref: ConversationRef): Conversation {
  const store = createStore<View>(() => ({
    transcript: null,
    watchError: null,
    draft: "",
    outgoing: [],
    sendError: null,
  }));
  const { getState: get, setState: set } = store;
  /** Texts the host has not accepted yet, by id. They count as draft, in case the app dies now. */
  const unconfirmed = new Map<string, string>();
  /** Messages sent from here whose turn could still fail with nothing to show. */
  const unanswered = new Set<string>();
  let unfollow: (() => void) | undefined;
  let warmed = false;

  const stored = call("conversations.draft", ref)
    .catch(() => "")
    .then((text) => {
      set({ draft: joinDrafts(text, get().draft) });
      return text;
    });
  const saver = createDraftSaver(
    stored,
    () => joinDrafts(...unconfirmed.values(), get().draft),
    (text) => call("conversations.saveDraft", { ...ref, text }),
  );

  function giveBack(text: string): void {
    set({ draft: joinDrafts(text, get().draft) });
    saver.flush();
  }

  function giveBackIfFailed({ turns, nodes }: Transcript): void {
    for (const id of unanswered) {
      const turn = turns.findLast((turn) => turn.id === id);
      if (!turn || (!turn.produced && turn.errors.length === 0)) continue;
      unanswered.delete(id);
      if (!turn.produced && get().draft.trim() === "") giveBack(nodes.get(id)?.text ?? "");
    }
  }

  function onChange(transcript: Transcript, fromSnapshot: boolean): void {
    const { outgoing } = get();
    // A snapshot covers every accepted message, even one that is already beyond its window.
    const left = outgoing.filter(
      ({ id }) => !holds(transcript, id) && (!fromSnapshot || unconfirmed.has(id)),
    );
    set({ transcript, outgoing: left.length === outgoing.length ? outgoing : left });
    giveBackIfFailed(transcript);
  }

  function reconnect(): void {
    unfollow?.();
    set({ watchError: null });
    unfollow = follow(ref, {
      current: () => get().transcript,
      onChange,
      onError: (watchError) => set({ watchError }),
    });
  }

  async function send(typed: string): Promise<void> {
    const message = { id: crypto.randomUUID(), text: typed.trim() };
    if (message.text === "") return;
    const { transcript, outgoing, draft } = get();
    const queued = outgoing.length > 0 || (transcript?.state.run ?? "idle") !== "idle";
    unconfirmed.set(message.id, message.text);
    unanswered.add(message.id);
    set({
      outgoing: [...outgoing, { ...message, queued }],
      draft: draft.trim() === message.text ? "" : draft,
      sendError: null,
    });
    saver.flush();
    try {
      await call("conversations.send", { ...ref, message });
    } catch (thrown) {
      const error = toHostError(thrown);
      unanswered.delete(message.id);
      set({
        outgoing: get().outgoing.filter(({ id }) => id !== message.id),
        draft: joinDrafts(message.text, get().draft),
        // Someone who pressed 中止 needs no error to say so.
        sendError: error.code === "cancelled" ? null : error,
      });
    }
    unconfirmed.delete(message.id);
    saver.flush();
  }

  return {
    ref,
    store,
    reconnect,
    send,
    saveDraft: saver.flush,

    open() {
      // A conversation can only be opened once its project's folder has been found again.
      if (get().sendError?.code === "projectMissing") set({ sendError: null });
      reconnect();
      return () => {
        unfollow?.();
        saver.flush();
        warmed = false;
        set({ transcript: null, watchError: null });
      };
    },

    setDraft(draft) {
      set({ draft });
      saver.schedule();
      if (warmed) return;
      warmed = true;
      // Only a head start: whatever fails here fails again, visibly, on sending.
      call("conversations.prepare", ref).catch(() => {});
    },

    async withdraw({ id, text }) {
      await call("conversations.withdraw", { ...ref, messageId: id });
      unanswered.delete(id);
      giveBack(text);
    },

    async loadEarlier() {
      const before = get().transcript?.earlier ?? null;
      if (before === null) return;
      const page = await call("conversations.earlier", { ...ref, before });
      const { transcript } = get();
      if (transcript?.earlier === before) set({ transcript: prepend(transcript, page) });
    },
  };
}
