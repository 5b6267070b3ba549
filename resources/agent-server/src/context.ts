// Turns the stored conversation into the messages of one request.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { loadImages } from "./attachments.ts";
import type { ToolResult } from "./history-entries.ts";
import { isRecord } from "./jsonl.ts";
import type { Conversation } from "./protocol.ts";
import type { TaggedUserMessage } from "./run.ts";

export interface Draft extends Pick<Conversation, "systemPrompt" | "tools"> {
  messages: AgentMessage[];
}

export async function buildContext(
  { systemPrompt, tools, messages }: Draft,
  attachmentsDir: string,
): Promise<AgentMessage[]> {
  // Pi keeps the prompt and tools in system messages, and adds words of its own to them.
  const context: AgentMessage[] = [
    { role: "system", content: systemPrompt, toolsAdded: tools, timestamp: 0 },
  ];
  for (const message of withoutStrayResults(messages)) {
    if (message.role !== "system") context.push(await withImages(message, attachmentsDir));
  }
  return context;
}

/** A result whose call was on a damaged line would make the provider refuse every request. */
function withoutStrayResults(messages: AgentMessage[]): AgentMessage[] {
  let calls: string[] = [];
  return messages.filter((message) => {
    if (message.role === "toolResult") return calls.includes(message.toolCallId);
    if (message.role === "assistant") {
      const isSent = message.stopReason !== "error" && message.stopReason !== "aborted";
      calls = message.content.flatMap((block) =>
        isSent && block.type === "toolCall" ? [block.id] : [],
      );
    } else if (message.role === "user") {
      calls = [];
    }
    return true;
  });
}

async function withImages(message: AgentMessage, attachmentsDir: string): Promise<AgentMessage> {
  if (message.role !== "user" && message.role !== "toolResult") return message;
  const owner: unknown =
    message.role === "user"
      ? (message as TaggedUserMessage).makelore
      : ((message as ToolResult).hostDetails ?? message.details);
  if (!isRecord(owner) || !Array.isArray(owner.attachments) || owner.attachments.length === 0)
    return message;
  const { content } = message;
  const own = typeof content === "string" ? [{ type: "text" as const, text: content }] : content;
  const said = own.filter((block) => block.type !== "text" || block.text !== "");
  return {
    ...message,
    content: [...said, ...(await loadImages(attachmentsDir, owner.attachments))],
  };
}
