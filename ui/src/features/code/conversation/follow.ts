import {
  type ConversationEvent,
  type ConversationRef,
  type HostError,
  subscribe,
  toHostError,
} from "../../../host";
import { giveWayToTyping } from "./giveWay";
import { reduce, type Transcript } from "./reducer";

/** New snapshots in a row that may fail to help before the user is told. */
const MAX_RELOADS = 5;

type Follower = {
  current: () => Transcript | null;
  onChange: (transcript: Transcript, fromSnapshot: boolean) => void;
  onError: (error: HostError) => void;
};

/** Anything else may be a question, or the answer to what was just sent. */
function isOnlyText(event: ConversationEvent): boolean {
  return (
    event.type === "patch-batch" &&
    Array.isArray(event.patches) &&
    event.patches.every((patch) => patch?.op === "append")
  );
}

/** Follows one conversation, subscribing again after a gap, until the result is called. */
export function follow(ref: ConversationRef, { current, onChange, onError }: Follower): () => void {
  let reloads = 0;
  let cancel = start();

  function reload(): void {
    cancel();
    if (++reloads <= MAX_RELOADS) cancel = start();
    else onError(toHostError("The conversation's events keep arriving out of order."));
  }

  function apply(event: ConversationEvent): void {
    const before = current();
    const after = reduce(before, event);
    if (!after) reload();
    if (!after || after === before) return;
    if (event.type === "patch-batch") reloads = 0;
    onChange(after, event.type === "snapshot");
  }

  function start(): () => void {
    const gate = giveWayToTyping();
    const unsubscribe = subscribe(
      "conversations.watch",
      ref,
      (event) => {
        gate.pass(() => apply(event));
        if (!isOnlyText(event)) gate.flush();
      },
      (error) => {
        gate.flush();
        if (error) onError(error);
        else reload();
      },
    );
    return () => {
      gate.close();
      unsubscribe();
    };
  }

  return () => cancel();
}
