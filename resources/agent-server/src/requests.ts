// Stands between Pi and the provider. Summaries pass through here as well as answers.

import {
  type Api,
  type AssistantMessageEvent,
  type AssistantMessageEventStream,
  createAssistantMessageEventStream,
  type Model,
  type ProviderStreams,
  type StreamOptions,
} from "@earendil-works/pi-ai";
import { normalizeProviderError } from "./errors.ts";
import { HostKeys } from "./keys.ts";

/** Tells the host that the user has no key or address of their own to check. */
const THROUGH_GATEWAY = " [gateway]";

/** Pi subtracts this from the room left for an answer, whatever the size of the window. */
const PI_SAFETY_TOKENS = 4096;

const REASONING_DEMANDED =
  /reasoning_content.*(must be passed|missing)|missing.*reasoning_content/i;

type Request = (extra: Pick<StreamOptions, "onPayload" | "apiKey">) => AssistantMessageEventStream;

export function adapt(api: ProviderStreams, key: HostKeys | string | null): ProviderStreams {
  let demandsReasoning = false;

  /**
   * DeepSeek and Kimi refuse for ever a history whose tool calls came from another model. Behind
   * a gateway only that refusal tells them from providers that would refuse the extra field.
   */
  async function* send(request: Request): AsyncGenerator<AssistantMessageEvent> {
    const token = key instanceof HostKeys ? await key.next() : null;
    const extra = {
      ...(demandsReasoning && { onPayload: fillReasoning }),
      ...(token && { apiKey: token }),
    };
    for await (const event of request(extra)) {
      const refusal = event.type === "error" ? event.error.errorMessage : undefined;
      if (!demandsReasoning && REASONING_DEMANDED.test(refusal ?? "")) {
        demandsReasoning = true;
        yield* send(request);
      } else {
        yield event;
      }
    }
  }

  const relay = (request: Request) => withPlainErrors(send(request), key);
  return {
    stream: (model, context, options) =>
      relay((extra) => api.stream(withRoom(model), context, { ...options, ...extra })),
    streamSimple: (model, context, options) =>
      relay((extra) => api.streamSimple(withRoom(model), context, { ...options, ...extra })),
  };
}

function fillReasoning(payload: unknown): void {
  const { messages } = payload as { messages: { role: string; reasoning_content?: string }[] };
  for (const message of messages) {
    if (message.role === "assistant") message.reasoning_content ??= "";
  }
}

/** Shrinks Pi's margin for small windows, where it would limit answers to a single token. */
function withRoom(model: Model<Api>): Model<Api> {
  const margin = Math.min(PI_SAFETY_TOKENS, Math.floor(model.contextWindow / 16));
  return { ...model, contextWindow: model.contextWindow + PI_SAFETY_TOKENS - margin };
}

function withPlainErrors(
  events: AsyncIterable<AssistantMessageEvent>,
  key: HostKeys | string | null,
): AssistantMessageEventStream {
  const stream = createAssistantMessageEventStream();
  void (async () => {
    // Pi's clients never throw: their last event is `done` or `error`, and ends this stream too.
    for await (const event of events) {
      if (event.type === "error") {
        event.error.errorMessage &&=
          key instanceof HostKeys
            ? normalizeProviderError(event.error.errorMessage, null) + THROUGH_GATEWAY
            : normalizeProviderError(event.error.errorMessage, key);
        // These repeat the provider's words, key included.
        delete event.error.diagnostics;
      }
      stream.push(event);
    }
  })();
  return stream;
}
