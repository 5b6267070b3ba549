// The `pi` object that a package's factory gets: Pi's own, with each way in and out passing here.

import { contentText } from "@earendil-works/pi-ai";
import type {
  BeforeAgentStartEventResult,
  ExtensionAPI,
  ExtensionContext,
  ExtensionEvent,
} from "@earendil-works/pi-coding-agent";
import { isMessage } from "../history-entries.ts";
import { isRecord } from "../jsonl.ts";
import { contextFor } from "./context.ts";
import { runAs } from "./culprit.ts";
import type { Link } from "./link.ts";
import type { ExtensionTools } from "./tools.ts";

type Handler = (event: ExtensionEvent, context: ExtensionContext) => unknown;
type CustomMessage = NonNullable<BeforeAgentStartEventResult["message"]>;

export function apiFor(
  id: string,
  pi: ExtensionAPI,
  link: Link,
  tools: ExtensionTools,
): ExtensionAPI {
  const call = async (work: () => unknown): Promise<unknown> => {
    const result = runAs(id, work);
    return link.exchange ? link.exchange.waitFor(result) : result;
  };
  const show = ({ display, content }: CustomMessage): void => {
    if (display) link.notify(id, contentText(content ?? ""));
  };
  const addsModels = (): void => link.reportUnsupported(id, "添加模型");

  const on = (type: string, handler: Handler) =>
    (pi.on as (type: string, handler: Handler) => () => void)(type, async (event, context) => {
      const result = await call(() => handler(event, contextFor(id, link, context)));
      if (!isRecord(result) || !isRecord(result.message)) return result;
      if (event.type === "before_agent_start") show(result.message as CustomMessage);
      return event.type === "message_end"
        ? { message: replaced(event.message, result.message) }
        : result;
    });

  return {
    ...pi,
    on: on as ExtensionAPI["on"],
    events: {
      ...pi.events,
      on: (channel, handler) => pi.events.on(channel, (data) => runAs(id, () => handler(data))),
    },
    registerTool(tool) {
      const supervised = tools.admit(id, tool);
      if (supervised) pi.registerTool(supervised);
    },
    registerCommand: (name, command) =>
      pi.registerCommand(name, {
        ...command,
        async handler(args, context) {
          try {
            await call(() => command.handler(args, contextFor(id, link, context)));
          } catch (error) {
            link.reportError(id, error);
          }
        },
      }),
    sendUserMessage: (content) => link.addTurn(id, content),
    sendMessage(message, { triggerTurn, deliverAs } = {}) {
      const isAnswering = link.session?.isStreaming === true;
      const wantsTurn = triggerTurn ?? (isAnswering && deliverAs === "followUp");
      if (wantsTurn && deliverAs !== "nextTurn" && link.exchange) {
        link.addTurn(id, message.content);
      } else {
        // The model reads it with its next request.
        pi.sendMessage(message, { triggerTurn: false, deliverAs });
        show(message);
      }
    },
    // The user chooses the model and its level in the app, which would go on showing that choice.
    setModel: async () => false,
    setThinkingLevel: () => {},
    registerProvider: addsModels,
    registerVirtualModel: addsModels,
    unregisterProvider: () => {},
  };
}

/** Keeps our own fields, and the history readable. */
function replaced(original: { role: string }, replacement: Record<string, unknown>): object {
  const message = { ...original, ...replacement };
  if (isMessage(message) || !isMessage(original)) return message;
  throw new Error("message_end returned something that is not a message.");
}
