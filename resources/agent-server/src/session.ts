// Builds a Pi session that knows nothing but what the host gave it.

import {
  type AgentSession,
  createAgentSession,
  createExtensionRuntime,
  type LoadExtensionsResult,
  type ResourceLoader,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { fitCompaction } from "./compaction.ts";
import { buildContext } from "./context.ts";
import type { Extensions } from "./extensions/index.ts";
import { openHistory } from "./history.ts";
import type { HostKeys } from "./keys.ts";
import { createModelRuntime, toModel } from "./model.ts";
import type { BrokenPackage, Conversation, Emit } from "./protocol.ts";
import type { ToolBridge } from "./tools.ts";

export interface OpenSession {
  session: AgentSession;
  extensions: Extensions | undefined;
  broken: BrokenPackage[];
}

export async function createSession(
  conversation: Conversation,
  tools: ToolBridge,
  keys: HostKeys,
  emit: Emit,
): Promise<OpenSession> {
  const { cwd, historyFile, attachmentsDir } = conversation;
  const model = toModel(conversation.model);
  const sessionManager = await openHistory(historyFile, cwd, (entry) =>
    emit({ type: "entry", entry }),
  );
  const packages = conversation.extensions?.length
    ? await (await import("./extensions/index.ts")).loadExtensions(conversation, tools, emit)
    : undefined;
  const { session } = await createAgentSession({
    cwd,
    model,
    thinkingLevel: conversation.model.thinkingLevel,
    modelRuntime: await createModelRuntime(
      model,
      conversation.model.keyFromHost ? keys : conversation.model.apiKey,
    ),
    sessionManager,
    settingsManager: SettingsManager.inMemory(
      {
        cacheWarming: "off",
        enableAnalytics: false,
        steeringMode: "all",
        images: { autoResize: false },
      },
      { projectTrusted: false },
    ),
    resourceLoader: fixedResources(conversation.systemPrompt, packages?.loaded),
    // Either way Pi's own tools are left out. An allowlist would also hide those of extensions.
    ...(packages
      ? { noTools: "builtin", excludeTools: packages.excludedTools }
      : { tools: conversation.tools.map((tool) => tool.name) }),
    customTools: conversation.tools.map((tool) => tools.define(tool, cwd)),
  });
  const extensions = packages?.attach(session);
  // Not an extension hook: when one of those throws, Pi sends the request regardless.
  session.agent.transformContext = async (messages) =>
    buildContext(
      (await extensions?.revise(messages)) ?? { ...conversation, messages },
      attachmentsDir,
    );
  fitCompaction(session, model.contextWindow);
  return { session, extensions, broken: packages?.loaded.broken ?? [] };
}

/** Pi's default loader runs a project's extensions and obeys its prompts. This one reads no file. */
function fixedResources(
  systemPrompt: string,
  extensions: LoadExtensionsResult = {
    extensions: [],
    errors: [],
    runtime: createExtensionRuntime(),
  },
): ResourceLoader {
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
