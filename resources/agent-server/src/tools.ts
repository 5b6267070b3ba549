// Tools as Pi sees them. Each call is sent to the host, which decides and runs it.

import type { AgentToolResult } from "@earendil-works/pi-agent-core";
import { createEditToolDefinition, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Emit, Event, ToolOutcome, ToolSpec } from "./protocol.ts";

/** The same result that Pi records for the calls an abort keeps from starting. */
export const ABORTED: ToolOutcome = { text: "Operation aborted", isError: true, details: {} };

type Call = Extract<Event, { type: "toolCall" | "extensionCall" }>;

export class ToolBridge {
  /** Hears each outcome before Pi does. */
  onOutcome: ((callId: string, outcome: ToolOutcome) => void) | undefined;
  readonly #emit: Emit;
  readonly #pending = new Map<string, (outcome: ToolOutcome) => void>();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  define({ name, description, parameters }: ToolSpec, cwd: string): ToolDefinition {
    return {
      name,
      label: name,
      description,
      parameters,
      executionMode: "sequential",
      // Models get the shape of `edits` wrong in a few known ways, which Pi can repair.
      prepareArguments:
        name === "edit" ? createEditToolDefinition(cwd).prepareArguments : undefined,
      execute: async (callId, args, signal) =>
        toResult(await this.ask({ type: "toolCall", callId, name, arguments: args }, signal)),
    };
  }

  /** A result that comes after an abort finds nobody waiting. */
  resolve(callId: string, outcome: ToolOutcome): void {
    this.#pending.get(callId)?.(outcome);
  }

  async ask(call: Call, signal?: AbortSignal): Promise<ToolOutcome> {
    const { promise, resolve } = Promise.withResolvers<ToolOutcome>();
    const abort = (): void => resolve(ABORTED);
    this.#pending.set(call.callId, resolve);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    else this.#emit(call);

    const outcome = await promise;
    this.#pending.delete(call.callId);
    signal?.removeEventListener("abort", abort);
    this.onOutcome?.(call.callId, outcome);
    return outcome;
  }
}

export function toResult({ text, isError, details }: ToolOutcome): AgentToolResult<unknown> {
  return { content: [{ type: "text", text }], isError, details };
}
