// Builds a Pi session that knows nothing but what the host gave it.

import {
  type AgentSession,
  createAgentSession,
  createExtensionRuntime,
  type ResourceLoader,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { fitCompaction } from "./compaction.ts";
import { buildContext } from "./context.ts";
import { openHistory } from "./history.ts";
import type { HostKeys } from "./keys.ts";
import { createModelRuntime, toModel } from "./model.ts";
import type { Conversation, Emit } from "./protocol.ts";
import type { ToolBridge } from "./tools.ts";

export async function createSession(
  conversation: Conversation,
  tools: ToolBridge,
  keys: HostKeys,
  emit: Emit,
): Promise<AgentSession> {
  const { cwd, historyFile } = conversation;
  const model = toModel(conversation.model);
  const { session } = await createAgentSession({
    cwd,
    model,
    thinkingLevel: conversation.model.thinkingLevel,
    modelRuntime: await createModelRuntime(
      model,
      conversation.model.keyFromHost ? keys : conversation.model.apiKey,
    ),
    sessionManager: await openHistory(historyFile, cwd, (entry) => emit({ type: "entry", entry })),
    settingsManager: SettingsManager.inMemory(
      { cacheWarming: "off", enableAnalytics: false, steeringMode: "all" },
      { projectTrusted: false },
    ),
    resourceLoader: fixedResources(conversation.systemPrompt),
    // An allowlist, which leaves out Pi's own tools.
    tools: conversation.tools.map((tool) => tool.name),
    customTools: conversation.tools.map((tool) => tools.define(tool, cwd)),
  });
  // Not an extension hook: when one of those throws, Pi sends the request regardless.
  session.agent.transformContext = (messages) => buildContext(conversation, messages);
  fitCompaction(session, model.contextWindow);
  return session;
}

/** Pi's default loader runs a project's extensions and obeys its prompts. This one reads no file. */
function fixedResources(systemPrompt: string): ResourceLoader {
  const extensions = { extensions: [], errors: [], runtime: createExtensionRuntime() };
  return {
    getExtensions: () => extensions,
    getSkills: () => ({ skills: [], diagnostics: [] }),
    getPrompts: () => ({ prompts: [], diagnostics: [] }),
    getThemes: () => ({ themes: [], diagnostics: [] }),
    getAgentsFiles: () => ({ agentsFiles: [] }),
    getSystemPrompt: () => systemPrompt,
    getSystemPromptSource: () => undefined,
    getAppendSystemPrompt: () => [],
    getAppendSystemPromptSources: () => [],
    extendResources: () => {},
    reload: async () => {},
  };
}
