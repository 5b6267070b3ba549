// One conversation: takes its commands in order and owns its session from `open` to `close`.

import { describeError } from "./errors.ts";
import { HostKeys } from "./keys.ts";
import type { Command, Conversation, Emit, UserInput } from "./protocol.ts";
import { routeThrough } from "./proxy.ts";
import { Run } from "./run.ts";
import { createSession, type OpenSession } from "./session.ts";
import { ToolBridge } from "./tools.ts";

type ChannelCommand = Exclude<Command, { type: "open" | "close" }>;

export class Channel {
  readonly #emit: Emit;
  readonly #tools: ToolBridge;
  readonly #keys: HostKeys;
  readonly #route: () => void;
  readonly #closed = Promise.withResolvers<void>();
  /** Commands wait here. None of them waits for the model, so `abort` always gets through. */
  #commands: Promise<void>;
  #open: OpenSession | undefined;
  #failure = "";
  #closing = false;
  /** Prompts that have not settled, the running one first. */
  readonly #runs: Run[] = [];
  #idle: Promise<void> = Promise.resolve();

  constructor(conversation: Conversation, emit: Emit, historyReleased: Promise<void> | undefined) {
    this.#emit = emit;
    this.#tools = new ToolBridge(emit);
    this.#keys = new HostKeys(emit);
    this.#route = () => routeThrough(conversation.proxy, conversation.model.baseUrl);
    this.#commands = this.#start(conversation, historyReleased);
  }

  get isActive(): boolean {
    return !this.#closing;
  }

  /** Resolves once nothing more will be written to the history file. */
  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  handle(command: ChannelCommand): void {
    this.#enqueue(() => this.#execute(command));
  }

  close(): Promise<void> {
    if (!this.#closing) {
      this.#closing = true;
      this.handle({ type: "abort" });
      this.#enqueue(() => this.#idle);
      this.#enqueue(() => this.#open?.extensions?.shutDown());
      this.#enqueue(() => this.#open?.session.dispose());
      this.#enqueue(this.#closed.resolve);
    }
    return this.closed;
  }

  #enqueue(step: () => void | Promise<void>): void {
    this.#commands = this.#commands.then(step).catch((error: unknown) => console.error(error));
  }

  async #start(
    conversation: Conversation,
    historyReleased: Promise<void> | undefined,
  ): Promise<void> {
    await historyReleased;
    try {
      this.#open = await createSession(conversation, this.#tools, this.#keys, this.#emit);
      this.#emit({ type: "opened", broken: this.#open.broken });
    } catch (error) {
      this.#failure = describeError(error);
      this.#emit({ type: "failed", message: this.#failure });
      void this.close();
    }
  }

  #execute(command: ChannelCommand): void {
    switch (command.type) {
      case "prompt":
        this.#prompt(command.message);
        break;
      case "steer":
        this.#runs[0]?.steer(command.messages);
        break;
      case "abort":
        for (const run of this.#runs) run.abort();
        // The host may never answer now.
        this.#keys.supply(null);
        break;
      case "key":
        this.#keys.supply(command.key);
        break;
      case "toolResult":
        this.#tools.resolve(command.callId, command);
        break;
      case "dialogResult":
        this.#open?.extensions?.answer(command.dialogId, command.value);
        break;
      default:
        console.error(
          `Ignored a message of unknown type ${(command satisfies never as Command).type}.`,
        );
    }
  }

  #prompt(input: UserInput): void {
    this.#emit({ type: "accepted" });
    if (!this.#open) {
      this.#emit({ type: "settled", aborted: false, error: this.#failure });
      return;
    }
    const run = new Run(this.#open, input, this.#emit);
    this.#runs.push(run);
    this.#idle = this.#idle.then(async () => {
      this.#route();
      const outcome = await run.execute();
      this.#runs.shift();
      this.#emit({ type: "settled", ...outcome });
    });
  }
}
