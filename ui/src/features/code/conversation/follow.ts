import { type ConversationRef, type HostError, subscribe, toHostError } from "../../../host";
import { reduce, type Transcript } from "./reducer";

/** New snapshots in a row that may fail to help before the user is told. */
const MAX_RELOADS = 5;

type Follower = {
  current: () => Transcript | null;
  onChange: (transcript: Transcript, fromSnapshot: boolean) => void;
  onError: (error: HostError) => void;
};

/** Follows one conversation, subscribing again after a gap, until the result is called. */
export function follow(ref: ConversationRef, { current, onChange, onError }: Follower): () => void {
  let reloads = 0;
  let cancel = start();

  function reload(): void {
    cancel();
    if (++reloads <= MAX_RELOADS) cancel = start();
    else onError(toHostError("The conversation's events keep arriving out of order."));
  }

  function start(): () => void {
    return subscribe(
      "conversations.watch",
      ref,
      (event) => {
        const before = current();
        const after = reduce(before, event);
        if (!after) return reload();
        if (after === before) return;
        if (event.type === "patch-batch") reloads = 0;
        onChange(after, event.type === "snapshot");
      },
      (error) => (error ? onError(error) : reload()),
    );
  }

  return () => cancel();
}
