import { createContext, type ReactNode, use, useEffect } from "react";
import { useStore } from "zustand";
import type { ConversationRef, TimelineNode } from "../../../host";
import type { Transcript } from "./reducer";
import type { Conversation, View } from "./store";
import { conversationAt } from "./visited";

const Current = createContext<Conversation | null>(null);

/** Follows one conversation and offers it to the hooks below. */
export function OpenConversation({
  children,
  ...ref
}: ConversationRef & { children: ReactNode }): ReactNode {
  const conversation = conversationAt(ref);
  useEffect(() => conversation.open(), [conversation]);
  return (
    <Current key={`${ref.projectId}/${ref.conversationId}`} value={conversation}>
      {children}
    </Current>
  );
}

export function useConversation(): Conversation {
  const conversation = use(Current);
  if (!conversation) throw new Error("No conversation is open");
  return conversation;
}

/** Redraws only when the selected value changes. */
export function useView<Value>(select: (view: View) => Value): Value {
  return useStore(useConversation().store, select);
}

/** For what each message has: a key in the composer then wakes none of them. */
export function useTranscript<Value>(select: (transcript: Transcript | null) => Value): Value {
  return useStore(useConversation().transcript, select);
}

export function useNode(id: string): TimelineNode | undefined {
  return useTranscript((transcript) => transcript?.nodes.get(id));
}
