// The user's changes to the form: what is being typed, and the queue that sends edits in order.

import {
  call,
  type DesignEdit,
  type DesignEditResult,
  type DesignEffects,
  type DesignField,
  toHostError,
  trackSave,
} from "../../../host";
import { isList, itemsOf, splitItems, stateOf } from "../fields";
import type { Mirror } from "./mirror";
import { withQueued } from "./shown";
import { isUnknown, type QueuedEdit, type Store } from "./state";

export type Editing = {
  /** Queues edits that were decided on the form as it is shown now. False unless all arrived. */
  edit: (edits: DesignEdit[], onDone?: (effects: DesignEffects) => void) => Promise<boolean>;
  type: (field: DesignField, text: string) => void;
  commit: (field: DesignField) => void;
  /** Drops what is being typed. */
  revert: (field: DesignField) => void;
  /** Sends what waits in the queue. An edit whose outcome is unknown is repeated exactly. */
  drain: () => Promise<boolean>;
  /** Commits every field too. True once the server has the form that the user sees. */
  flush: () => Promise<boolean>;
};

type Parts = {
  workspaceId: string;
  store: Store;
  mirror: Mirror;
  onStale: (fields: DesignField[]) => void;
};

export function createEditing({ workspaceId, store, mirror, onStale }: Parts): Editing {
  const { getState: get, setState: set } = store;
  /** The version in which we last set each field: our own change does not make our next one stale. */
  const ours: Partial<Record<DesignField, number>> = {};
  let draining: Promise<boolean> | undefined;

  const version = () => get().workspace?.form.version ?? 0;

  function ready(next: QueuedEdit): QueuedEdit {
    if (next.sent) return next;
    const known = next.edits.map((edit) => ("field" in edit && ours[edit.field]) || 0);
    return { ...next, sent: true, baseVersion: Math.max(next.baseVersion, Math.min(...known)) };
  }

  function arrived({ edits, onDone }: QueuedEdit, { form, effects }: DesignEditResult): void {
    for (const edit of edits) {
      if (edit.type !== "set" && edit.type !== "accept") continue;
      if (!effects.stale.includes(edit.field)) ours[edit.field] = form.version;
    }
    mirror.learn({ form });
    if (effects.stale.length > 0) onStale(effects.stale);
    onDone?.(effects);
  }

  async function sendAll(): Promise<boolean> {
    let all = true;
    for (let [first] = get().queue; first; [first] = get().queue) {
      const next = ready(first);
      const { operationId, baseVersion, edits } = next;
      set({ queue: get().queue.with(0, next), stalled: null });
      try {
        arrived(next, await call("canvas.edit", { workspaceId, operationId, baseVersion, edits }));
      } catch (thrown) {
        const error = toHostError(thrown);
        all = false;
        if (isUnknown(error)) {
          set({ stalled: error });
          break;
        }
        set({ editError: error });
        next.onRefused?.();
      }
      set({ queue: get().queue.slice(1) });
    }
    draining = undefined;
    return all;
  }

  function drain(): Promise<boolean> {
    if (get().queue.length === 0) return Promise.resolve(true);
    draining ??= sendAll();
    trackSave(draining);
    return draining;
  }

  function enqueue(edit: Omit<QueuedEdit, "operationId">): Promise<boolean> {
    set({
      queue: [...get().queue, { ...edit, operationId: crypto.randomUUID() }],
      editError: null,
    });
    return drain();
  }

  function revert(field: DesignField): void {
    const { [field]: _, ...typed } = get().typed;
    // A refusal is about text that is now gone, or on its way again.
    set({ typed, editError: field in get().typed ? null : get().editError });
  }

  function commit(field: DesignField): void {
    const { workspace, queue, typed } = get();
    const mine = typed[field];
    if (!mine) return;
    const now = workspace && stateOf(withQueued(workspace.form, queue), field).value;
    const items = [...new Set([...itemsOf(now), ...splitItems(field, mine.text)])];
    const value = isList(field) ? items : mine.text.trim() || null;
    if (isList(field) ? items.length > itemsOf(now).length : value !== now) {
      void enqueue({
        // An item joins the list as it is shown now, whatever that was when the typing began.
        baseVersion: isList(field) ? version() : mine.baseVersion,
        edits: [{ type: "set", field, value }],
        onRefused: () => set({ typed: { [field]: mine, ...get().typed } }),
      });
    }
    revert(field);
  }

  return {
    edit: (edits, onDone) => enqueue({ edits, baseVersion: version(), onDone }),
    type(field, text) {
      const { typed } = get();
      // Until the first key the field follows the server, so that is when the edit begins.
      const baseVersion = typed[field]?.baseVersion ?? version();
      set({ typed: { ...typed, [field]: { text, baseVersion } } });
    },
    commit,
    revert,
    drain,
    flush() {
      for (const field of Object.keys(get().typed)) commit(field as DesignField);
      return drain();
    },
  };
}
