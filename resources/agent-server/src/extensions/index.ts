// The Pi extensions of one conversation. This folder is a bundle of its own, with all of Pi for
// extensions to import, and only a conversation that has some loads it.

import { setTimeout as delay } from "node:timers/promises";
import type { AgentSession, ExtensionError } from "@earendil-works/pi-coding-agent";
import type { Conversation, DialogAnswer, Emit, ExtensionPackage } from "../protocol.ts";
import type { ToolBridge } from "../tools.ts";
import { Exchange, type Prompt } from "./exchange.ts";
import { Link, noPrompt } from "./link.ts";
import { type Loaded, load } from "./loading.ts";
import { reviser } from "./request.ts";
import { ExtensionTools } from "./tools.ts";

const SHUTDOWN_LIMIT_MS = 1000;
const COMMAND = /^\/(\S+)\s*(.*)$/s;

/** The step before there is a session, which Pi builds from what was loaded. */
export async function loadExtensions(conversation: Conversation, bridge: ToolBridge, emit: Emit) {
  const link = new Link(emit);
  const tools = new ExtensionTools(conversation.tools, bridge, link);
  const loaded: Loaded = await load(conversation.extensions, conversation.cwd, link, tools);
  return {
    loaded,
    excludedTools: tools.excluded,
    attach(session: AgentSession): Extensions {
      link.session = session;
      session.subscribe((event) => {
        if (event.type !== "message_end") return;
        tools.beforeStoring(event.message);
        // Pi stores a message right after telling of it.
        if (event.message.role === "user") queueMicrotask(() => link.exchange?.releaseNotices());
      });
      return new Extensions(conversation, session, link, emit);
    },
  };
}

export class Extensions {
  readonly revise: ReturnType<typeof reviser>;
  readonly #packages: ExtensionPackage[];
  readonly #session: AgentSession;
  readonly #link: Link;
  readonly #emit: Emit;
  #hasStarted = false;

  constructor(conversation: Conversation, session: AgentSession, link: Link, emit: Emit) {
    this.revise = reviser(session, conversation.systemPrompt);
    this.#packages = conversation.extensions;
    this.#session = session;
    this.#link = link;
    this.#emit = emit;
    this.#guardModel();
  }

  /** In place of `session.prompt`. Once it ends, extensions cause nothing until the next. */
  async prompt(prompt: Prompt): Promise<void> {
    const link = this.#link;
    const exchange = new Exchange(prompt, this.#emit, link.early ?? []);
    link.early = undefined;
    link.exchange = exchange;
    try {
      // A command runs outside the queue, since it may wait for the turns that it adds.
      const command = await exchange.enqueue(() => this.#deliver(exchange));
      if (!prompt.signal.aborted) await command?.();
    } finally {
      // Closed in the very tick that finds the queue empty, so that nothing slips in between.
      await exchange.idle(() => {
        link.exchange = undefined;
        exchange.end();
      });
    }
  }

  isCommand(text: string): boolean {
    return this.#command(text) !== undefined;
  }

  answer(dialogId: string, value: DialogAnswer): void {
    this.#link.answer(dialogId, value);
  }

  /** Pi's `dispose` does not tell extensions. */
  async shutDown(): Promise<void> {
    if (!this.#hasStarted) return;
    const told = this.#session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    await Promise.race([told, delay(SHUTDOWN_LIMIT_MS)]);
  }

  /** Gives the text to Pi, or gives back the command that it names. */
  async #deliver(exchange: Exchange): Promise<(() => Promise<void>) | undefined> {
    const { text, storeAsCommand } = exchange.prompt;
    await this.#start();
    const command = this.#command(text);
    let isHandled = command !== undefined;
    if (!isHandled) {
      await this.#session.prompt(text, {
        expandPromptTemplates: false,
        preflightResult: (outcome) => {
          isHandled = outcome === "handled";
        },
      });
    }
    if (isHandled) storeAsCommand();
    exchange.releaseNotices();
    return command;
  }

  /** `session_start` waits for the first prompt, when its dialogs and notices can be shown. */
  async #start(): Promise<void> {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    await this.#session.bindExtensions({ mode: "rpc", onError: (error) => this.#report(error) });
  }

  #command(text: string): (() => Promise<void>) | undefined {
    const [, name = "", args = ""] = COMMAND.exec(text) ?? [];
    const runner = this.#session.extensionRunner;
    const command = runner.getCommand(name);
    return command && (() => command.handler(args, runner.createCommandContext()));
  }

  #report({ extensionPath, event, error, stack }: ExtensionError): void {
    console.error(`${extensionPath} failed in ${event}: ${stack ?? error}`);
    const owner = this.#packages.find(({ files }) => files.includes(extensionPath));
    if (owner) this.#link.reportError(owner.id, error);
  }

  /** `ctx.modelRegistry` leads here too, and would work at any time. */
  #guardModel(): void {
    const runtime = this.#session.modelRuntime;
    for (const name of ["stream", "streamSimple"] as const) {
      const request = runtime[name].bind(runtime) as typeof runtime.streamSimple;
      const guarded: typeof request = (...args) => {
        if (!this.#link.exchange) throw noPrompt();
        return request(...args);
      };
      Object.assign(runtime, { [name]: guarded });
    }
  }
}
