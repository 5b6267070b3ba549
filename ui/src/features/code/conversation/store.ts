import { createStore, type StoreApi } from "zustand";
import {
  type ConversationRef,
  call,
  type HostError,
  type Message,
  type QueuedMessage,
  toHostError,
} from "../../../host";
import { createDraftSaver } from "../../unsaved/draftSaver";
import { distinct, MAX_PICTURES, type Picture, uploadAll } from "../attachments/pictures";
import { follow } from "./follow";
import { prepend, type Transcript } from "./reducer";

export type Delivery = QueuedMessage["delivery"];

/** What a message says, before or after its images are uploaded. */
export type Content = { text: string; attachments: Picture[] };

/** A message that was sent and has not come back in the transcript yet. */
type Outgoing = Content & { id: string; delivery: Delivery; queued: boolean };

export type View = {
  transcript: Transcript | null;
  /** Why the transcript is no longer being followed. */
  watchError: HostError | null;
  /** Why the runtime could not be made ready ahead of a message. */
  prepareError: HostError | null;
  draft: string;
  /** Whether the draft was edited during this visit. */
  typed: boolean;
  pictures: Picture[];
  outgoing: Outgoing[];
  sendError: HostError | null;
};

export type Conversation = {
  ref: ConversationRef;
  store: StoreApi<View>;
  /** Follows the one in `store`. */
  transcript: StoreApi<Transcript | null>;
  /** Follows the host until the result is called. The draft and sends outlive that. */
  open: () => () => void;
  reconnect: () => void;
  /** Makes the runtime ready. Never rejects. */
  prepare: () => Promise<void>;
  setDraft: (text: string) => void;
  /** Sends what the composer holds. Never rejects. */
  submit: (delivery: Delivery) => Promise<void>;
  /** Sends something else, and empties the composer if that is what it holds. Never rejects. */
  send: (content: Content) => Promise<void>;
  /** Stops the run, and returns to the composer whatever has not reached the host. */
  abort: () => Promise<void>;
  /** Takes a message out of the queue and back into the composer. */
  withdraw: (message: Message) => Promise<void>;
  loadEarlier: () => Promise<void>;
};

function joinDrafts(...texts: string[]): string {
  return texts.filter((text) => text !== "").join("\n\n");
}

export function hasContent({ draft, pictures }: View): boolean {
  return draft.trim() !== "" || pictures.length > 0;
}

/** Whether a message sent now would have to wait. */
export function isBusy({ transcript, outgoing }: View): boolean {
  return outgoing.length > 0 || (transcript?.state.run ?? "idle") !== "idle";
}

function holds({ nodes, state }: Transcript, id: string): boolean {
  return nodes.has(id) || state.queue.some((message) => message.id === id);
}

export function createConversation(ref: ConversationRef): Conversation {
  const store = createStore<View>(() => ({
    transcript: null,
    watchError: null,
    prepareError: null,
    draft: "",
    typed: false,
    pictures: [],
    outgoing: [],
    sendError: null,
  }));
  const { getState: get, setState: set } = store;
  const transcriptAlone = createStore<Transcript | null>(() => null);
  store.subscribe(({ transcript }) => transcriptAlone.setState(transcript, true));
  /** Texts the host has not accepted yet, by id. They count as draft, in case the app dies now. */
  const unconfirmed = new Map<string, string>();
  /** Messages sent from here whose turn could still fail with nothing to show. */
  const unanswered = new Set<string>();
  let unfollow: (() => void) | undefined;
  /** Sends take turns, or a short message would overtake one whose images are still uploading. */
  let lastSend: Promise<unknown> = Promise.resolve();
  let sends = new AbortController();

  const stored = call("conversations.draft", ref)
    .catch(() => "")
    .then((text) => {
      set({ draft: joinDrafts(text, get().draft) });
      return text;
    });
  const save = createDraftSaver(
    stored,
    () => joinDrafts(...unconfirmed.values(), get().draft),
    (text) => call("conversations.saveDraft", { ...ref, text }),
  );

  function giveBack({ text, attachments }: Content): void {
    const { draft, pictures } = get();
    set({ draft: joinDrafts(text, draft), pictures: distinct([...attachments, ...pictures]) });
    save();
  }

  function giveBackIfFailed({ turns, nodes }: Transcript): void {
    for (const id of unanswered) {
      const turn = turns.findLast((turn) => turn.id === id);
      if (!turn || (!turn.produced && turn.errors.length === 0)) continue;
      unanswered.delete(id);
      const asked = nodes.get(id);
      if (!turn.produced && asked?.kind === "user" && !hasContent(get())) giveBack(asked);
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

  async function deliver(outgoing: Outgoing, signal: AbortSignal): Promise<void> {
    const { id, text, delivery } = outgoing;
    try {
      const attachments = await uploadAll(ref.projectId, outgoing.attachments, signal);
      await call("conversations.send", { ...ref, message: { id, text, attachments }, delivery });
      set({ prepareError: null });
    } catch (thrown) {
      const error = toHostError(thrown);
      const { transcript } = get();
      // Only the host's answer was lost. Back in the composer, the message would be sent twice.
      if (error.code === "unreachable" && transcript && holds(transcript, id)) return;
      unanswered.delete(id);
      set({ outgoing: get().outgoing.filter((other) => other !== outgoing) });
      // Someone who pressed 中止 needs no error to say so.
      if (!signal.aborted && error.code !== "cancelled") set({ sendError: error });
      giveBack(outgoing);
    } finally {
      unconfirmed.delete(id);
      save();
    }
  }

  async function post({ text, attachments }: Content, delivery: Delivery): Promise<void> {
    const id = crypto.randomUUID();
    const outgoing = { id, text, attachments, delivery, queued: isBusy(get()) };
    unconfirmed.set(id, text);
    unanswered.add(id);
    set({ outgoing: [...get().outgoing, outgoing], sendError: null });
    save();
    const { signal } = sends;
    lastSend = lastSend.then(() => deliver(outgoing, signal));
    await lastSend;
  }

  return {
    ref,
    store,
    transcript: transcriptAlone,
    reconnect,

    open() {
      // A conversation can only be opened once its project's folder has been found again.
      if (get().sendError?.code === "projectMissing") set({ sendError: null });
      reconnect();
      return () => {
        unfollow?.();
        save();
        set({ transcript: null, watchError: null, prepareError: null, typed: false });
      };
    },

    async prepare() {
      try {
        await call("conversations.prepare", ref);
        set({ prepareError: null });
      } catch (thrown) {
        const error = toHostError(thrown);
        set({ prepareError: error.code === "cancelled" ? null : error });
      }
    },

    setDraft(draft) {
      set({ draft, typed: true });
      save();
    },

    async submit(delivery) {
      const { draft, pictures } = get();
      if (!hasContent(get())) return;
      // Messages that came back to the composer can add up to more than one may carry.
      set({ draft: "", pictures: pictures.slice(MAX_PICTURES) });
      await post({ text: draft.trim(), attachments: pictures.slice(0, MAX_PICTURES) }, delivery);
    },

    send(content) {
      const { draft, pictures } = get();
      if (draft.trim() === content.text) {
        const sent = new Set(content.attachments.map(({ id }) => id));
        set({ draft: "", pictures: pictures.filter(({ id }) => !sent.has(id)) });
      }
      return post(content, "followUp");
    },

    async abort() {
      sends.abort();
      sends = new AbortController();
      await call("conversations.abort", ref);
    },

    async withdraw(message) {
      await call("conversations.withdraw", { ...ref, messageId: message.id });
      unanswered.delete(message.id);
      giveBack(message);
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
