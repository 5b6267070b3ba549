import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { ConversationRef, TimelineNode } from "../../../host";
import { type Conversation, createConversation, type View } from "./store";

const Visited = createContext<Map<string, Conversation> | null>(null);
const Current = createContext<Conversation | null>(null);

/** Keeps visited conversations, so that a send in flight survives switching to another. */
export function Conversations({ children }: { children: ReactNode }): ReactNode {
  const [visited] = useState(() => new Map<string, Conversation>());
  return <Visited value={visited}>{children}</Visited>;
}

/** Follows one conversation and offers it to the hooks below. */
export function OpenConversation({
  children,
  ...ref
}: ConversationRef & { children: ReactNode }): ReactNode {
  const visited = use(Visited);
  if (!visited) throw new Error("OpenConversation is outside Conversations");
  const key = `${ref.projectId}/${ref.conversationId}`;
  const conversation = visited.get(key) ?? createConversation(ref);
  visited.set(key, conversation);
  useEffect(() => conversation.open(), [conversation]);
  return (
    <Current key={key} value={conversation}>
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

export function useNode(id: string): TimelineNode | undefined {
  return useView((view) => view.transcript?.nodes.get(id));
}
