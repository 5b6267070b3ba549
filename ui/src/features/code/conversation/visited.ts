// Visited conversations are kept, so that their images and sends survive switching to another
// and leaving Code.

import type { ConversationRef } from "../../../host";
import { onSignOut } from "../../account";
import { type Conversation, createConversation } from "./store";

const visited = new Map<string, Conversation>();
onSignOut(() => visited.clear());

export function conversationAt({ projectId, conversationId }: ConversationRef): Conversation {
  const key = `${projectId}/${conversationId}`;
  const conversation = visited.get(key) ?? createConversation({ projectId, conversationId });
  visited.set(key, conversation);
  return conversation;
}
