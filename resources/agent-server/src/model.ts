// The one model that a channel talks to, behind a runtime of its own so that keys never mix.

import {
  type Api,
  createProvider,
  InMemoryCredentialStore,
  type Model,
} from "@earendil-works/pi-ai";
import { anthropicMessagesApi } from "@earendil-works/pi-ai/api/anthropic-messages.lazy";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { ModelRuntime } from "@earendil-works/pi-coding-agent";
import type { HostKeys } from "./keys.ts";
import type { ModelSpec } from "./protocol.ts";
import { adapt } from "./requests.ts";

export function toModel(spec: ModelSpec): Model<Api> {
  const isAnthropic = spec.api === "anthropic-messages";
  if (!isAnthropic && spec.api !== "openai-completions")
    throw new Error(`Unknown model API ${spec.api}.`);
  return {
    id: spec.id,
    name: spec.id,
    provider: spec.provider,
    api: spec.api,
    // Anthropic's client adds `/v1` itself.
    baseUrl: isAnthropic ? spec.baseUrl.replace(/\/v1\/?$/, "") : spec.baseUrl,
    input: spec.vision ? ["text", "image"] : ["text"],
    reasoning: spec.reasoning,
    thinkingLevelMap: spec.thinkingLevelMap,
    contextWindow: spec.contextWindow,
    maxTokens: spec.maxTokens,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    // Threads are a beta that keeps the conversation on Anthropic's servers.
    compat: (isAnthropic
      ? { supportsMessageThreads: false, ...spec.compat }
      : spec.compat) as Model<Api>["compat"],
  };
}

export async function createModelRuntime(
  model: Model<Api>,
  key: HostKeys | string | null,
): Promise<ModelRuntime> {
  const runtime = await ModelRuntime.create({
    credentials: new InMemoryCredentialStore(),
    modelsPath: null,
    allowModelNetwork: false,
    refreshOnCreate: false,
  });
  // Pi insists on a key, so a keyless server gets a dummy whose headers are then removed.
  const auth = key
    ? { apiKey: typeof key === "string" ? key : "none" }
    : { apiKey: "none", headers: { Authorization: null, "x-api-key": null } };
  // Unlike `registerProvider`, this takes the key literally: there, `!command` would be run.
  runtime.registerNativeProvider(
    createProvider({
      id: model.provider,
      models: [model],
      auth: { apiKey: { name: "API key", resolve: async () => ({ auth }) } },
      api: adapt(
        model.api === "anthropic-messages" ? anthropicMessagesApi() : openAICompletionsApi(),
        key,
      ),
    }),
  );
  return runtime;
}
