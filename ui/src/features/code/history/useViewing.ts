import { useEffect, useSyncExternalStore } from "react";
import { type ConversationRef, call } from "../../../host";

function onAttentionChange(notify: () => void): () => void {
  // The document's event bubbles to the window.
  const types = ["focus", "blur", "visibilitychange"];
  for (const type of types) addEventListener(type, notify);
  return () => {
    for (const type of types) removeEventListener(type, notify);
  };
}

let reported: Promise<unknown> = Promise.resolve();

/** Calls run concurrently, so each waits its turn. A lost one is replaced by the next. */
function report(at: ConversationRef | null): void {
  reported = reported.then(() => call("conversations.setViewing", at)).catch(() => {});
}

/** Tells the host which conversation is being read. It marks the others unread, and notifies. */
export function useViewing(at: ConversationRef | undefined): void {
  const attentive = useSyncExternalStore(
    onAttentionChange,
    () => document.visibilityState === "visible" && document.hasFocus(),
  );
  const { projectId, conversationId } = at ?? {};
  useEffect(() => {
    if (!(attentive && projectId && conversationId)) return undefined;
    report({ projectId, conversationId });
    return () => report(null);
  }, [attentive, projectId, conversationId]);
}
