// Extensions' tools. They run here, but each call first needs the host's consent.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { isBlock } from "../history-entries.ts";
import type { ToolOutcome, ToolSpec } from "../protocol.ts";
import { ABORTED, type ToolBridge, toResult } from "../tools.ts";
import { contextFor } from "./context.ts";
import { runAs } from "./culprit.ts";
import { type Link, plain } from "./link.ts";
import { allToolNames } from "./pi.ts";
import { failingOnStrays } from "./strays.ts";

/** A provider refuses the whole request for one other name. */
const VALID_NAME = /^[\w-]{1,64}$/;

// biome-ignore lint/suspicious/noExplicitAny: Pi's type for a tool with any schema.
type AnyTool = ToolDefinition<any, any, any>;

export class ExtensionTools {
  /** Pi's own tools know no permissions, so no extension may switch one on. */
  readonly excluded: string[];
  readonly #link: Link;
  readonly #bridge: ToolBridge;
  readonly #reserved: Set<string>;
  /** The package that has each name. */
  readonly #owners = new Map<string, string>();
  /** By call, as copies that no hook can reach. Calls run one at a time, and so are stored. */
  readonly #hostDetails = new Map<string, ToolOutcome["details"]>();

  constructor(hostTools: ToolSpec[], bridge: ToolBridge, link: Link) {
    const hosts = hostTools.map(({ name }) => name);
    this.excluded = [...allToolNames].filter((name) => !hosts.includes(name));
    this.#reserved = new Set([...hosts, ...allToolNames]);
    this.#bridge = bridge;
    this.#link = link;
    bridge.onOutcome = (callId, { details }) =>
      this.#hostDetails.set(callId, structuredClone(details));
  }

  /** The tool as Pi should have it, unless it cannot be offered. */
  admit(id: string, tool: AnyTool): AnyTool | undefined {
    const { name, parameters, prepareArguments } = tool;
    const isTaken = this.#reserved.has(name) || (this.#owners.get(name) ?? id) !== id;
    if (isTaken || typeof name !== "string" || !VALID_NAME.test(name)) {
      const reason = isTaken ? "已被占用" : "不合规范";
      this.#link.notify(id, `工具名「${name}」${reason}，插件的这个工具没有启用。`);
      return undefined;
    }
    this.#owners.set(name, id);
    return {
      ...tool,
      description: plain(tool.description),
      // Providers also refuse a schema that does not say it is an object.
      parameters: parameters?.type ? parameters : { type: "object", properties: {}, ...parameters },
      executionMode: "sequential",
      prepareArguments: prepareArguments && ((args) => runAs(id, () => prepareArguments(args))),
      execute: async (callId, args, signal, onUpdate, context) => {
        const label = plain(tool.label) || name;
        const consent = await this.#bridge.ask(
          { type: "extensionCall", callId, extension: id, name, label, arguments: args },
          signal,
        );
        if (consent.isError) return toResult({ ...consent, details: {} });
        const running = failingOnStrays(() =>
          runAs(id, async () =>
            tool.execute(callId, args, signal, onUpdate, contextFor(id, this.#link, context)),
          ),
        );
        try {
          const result = await this.#link.exchange?.waitFor(running);
          if (result) return result;
          throw new Error("The tool returned no result.");
        } catch (error) {
          if (signal?.aborted) return toResult(ABORTED);
          throw error;
        }
      },
    };
  }

  release(id: string): void {
    for (const [name, owner] of this.#owners) if (owner === id) this.#owners.delete(name);
  }

  /** After the last hook has seen a result: whatever they made of it, the host must read it right. */
  beforeStoring(message: AgentMessage): void {
    if (message.role !== "toolResult") return;
    const details = this.#hostDetails.get(message.toolCallId) ?? {};
    this.#hostDetails.clear();
    const own = this.#owners.has(message.toolName)
      ? { details: asJson(message.details), hostDetails: details }
      : { details };
    const content = Array.isArray(message.content) ? message.content.filter(isBlock) : [];
    Object.assign(message, own, { content, isError: Boolean(message.isError) });
  }
}

function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}
