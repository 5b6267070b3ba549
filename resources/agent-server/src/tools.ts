// Tools as Pi sees them. Each call is sent to the host, which decides and runs it.

import type { AgentToolResult } from "@earendil-works/pi-agent-core";
import { createEditToolDefinition, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Emit, ToolOutcome, ToolSpec } from "./protocol.ts";

/** The same result that Pi records for the calls an abort keeps from starting. */
const ABORTED: ToolOutcome = { text: "Operation aborted", isError: true, details: {} };

export class ToolBridge {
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
      execute: (callId, args, signal) => this.#call(callId, name, args, signal),
    };
  }

  /** A result that comes after an abort finds nobody waiting. */
  resolve(callId: string, outcome: ToolOutcome): void {
    this.#pending.get(callId)?.(outcome);
  }

  async #call(
    callId: string,
    name: string,
    args: unknown,
    signal?: AbortSignal,
  ): Promise<AgentToolResult<unknown>> {
    const { promise, resolve } = Promise.withResolvers<ToolOutcome>();
    const abort = (): void => resolve(ABORTED);
    this.#pending.set(callId, resolve);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    else this.#emit({ type: "toolCall", callId, name, arguments: args });

    const { text, isError, details } = await promise;
    this.#pending.delete(callId);
    signal?.removeEventListener("abort", abort);
    return { content: [{ type: "text", text }], isError, details };
  }
}
