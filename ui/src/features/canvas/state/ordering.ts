// From a quote to a task. Confirming is the one command here that costs points.

import { call, toHostError } from "../../../host";
import type { Mirror } from "./mirror";
import { isUnknown, NO_ORDER, type Order, type Store } from "./state";

export type Ordering = {
  quote: () => Promise<void>;
  /** Confirms the quote on show, or repeats the confirmation whose outcome is unknown. */
  confirm: () => Promise<void>;
  dismissQuote: () => void;
};

type Parts = { workspaceId: string; store: Store; mirror: Mirror; flush: () => Promise<boolean> };

export function createOrdering({ workspaceId, store, mirror, flush }: Parts): Ordering {
  const current = () => store.getState().order;
  const move = (order: Order) => store.setState({ order });
  const isBusy = () => current().phase === "quoting" || current().phase === "confirming";

  store.subscribe(({ workspace, order }, before) => {
    // Why there was no quote may not hold for the new form.
    if (order.phase === "idle" && order.error && workspace?.form !== before.workspace?.form)
      move(NO_ORDER);

    if ("quote" in order && workspace?.tasks.some(({ id }) => id === order.quote.id))
      move(NO_ORDER);
  });

  return {
    async quote() {
      if (isBusy()) return;
      move({ phase: "quoting" });
      if (!(await flush())) return move(NO_ORDER);
      try {
        // A quote is free and starts nothing, so one that was lost is simply replaced.
        const quote = await call("canvas.quote", { workspaceId, operationId: crypto.randomUUID() });
        move({
          phase: "quoted",
          quote,
          deadline: Date.now() + quote.validSeconds * 1000,
          error: null,
        });
      } catch (thrown) {
        move({ phase: "idle", error: toHostError(thrown) });
      }
    },

    async confirm() {
      const order = current();
      if (order.phase !== "quoted" && !(order.phase === "confirming" && order.unknown)) return;
      const { quote, deadline } = order;
      const waiting: Order = { phase: "confirming", quote, deadline, unknown: null };
      move(waiting);
      try {
        mirror.learn({ tasks: [await call("canvas.confirm", { workspaceId, quoteId: quote.id })] });
      } catch (thrown) {
        // The task may have shown up meanwhile.
        if (current() !== waiting) return;
        const error = toHostError(thrown);
        move(
          isUnknown(error)
            ? { ...waiting, unknown: error }
            : { phase: "quoted", quote, deadline, error },
        );
      }
    },

    dismissQuote() {
      if (!isBusy()) move(NO_ORDER);
    },
  };
}
