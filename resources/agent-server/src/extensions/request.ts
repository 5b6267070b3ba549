// What a request holds once extensions have had their say.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import {
  getCurrentSystemMessage,
  getSystemMessageText,
  toToolDeclaration,
} from "@earendil-works/pi-ai";
import type { AgentSession } from "@earendil-works/pi-coding-agent";
import type { Draft } from "../context.ts";

export function reviser(
  session: AgentSession,
  hostPrompt: string,
): (messages: AgentMessage[]) => Promise<Draft> {
  const pisOwnWords = session.systemPrompt.slice(hostPrompt.length);

  return async (stored) => {
    const { tools } = session.agent.state;
    // Pi lists these only in its default prompt.
    const guidelines = tools.flatMap(
      ({ name }) => session.getToolDefinition(name)?.promptGuidelines ?? [],
    );
    const content = [
      session.systemPrompt.replace(pisOwnWords, ""),
      ...[...new Set(guidelines)].map((line) => `- ${line}`),
    ].join("\n");
    const messages = await session.extensionRunner.emitContext([
      { role: "system", content, toolsAdded: tools.map(toToolDeclaration), timestamp: 0 },
      ...stored.filter(({ role }) => role !== "system"),
    ]);
    const head = getCurrentSystemMessage(messages);
    return {
      systemPrompt: head ? getSystemMessageText(head) : "",
      tools: head?.toolsAdded ?? [],
      messages,
    };
  };
}
