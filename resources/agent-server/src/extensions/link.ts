// All that one conversation's extensions can do to it, to the user and to the model.

import { stripVTControlCharacters } from "node:util";
import type { AgentSession, CompactOptions } from "@earendil-works/pi-coding-agent";
import { describeError } from "../errors.ts";
import type { DialogAnswer, Emit, Question } from "../protocol.ts";
import type { Exchange, Notice } from "./exchange.ts";

/** An extension that answers each turn with another would spend the user's money for ever. */
const MAX_ADDED_TURNS = 20;

export class Link {
  session: AgentSession | undefined;
  exchange: Exchange | undefined;
  /** What was said while loading. The first prompt takes it; later, idle notices are dropped. */
  early: Notice[] | undefined = [];
  readonly #emit: Emit;
  readonly #dialogs = new Map<string, (value: DialogAnswer) => void>();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  notify(extension: string, message: unknown): void {
    const notice: Notice = { type: "notice", extension, text: plain(message) };
    if (!notice.text.trim()) return;
    if (this.exchange) this.exchange.notify(notice);
    else this.early?.push(notice);
  }

  reportError(extension: string, error: unknown): void {
    this.notify(extension, `插件运行出错，如果反复出现，请在插件页停用它：${describeError(error)}`);
  }

  reportUnsupported(extension: string, what: string): void {
    this.notify(extension, `Makelore 不支持由插件${what}，已忽略这一步。`);
  }

  /** Null when it is cancelled, or there is nobody to ask. */
  async ask(
    extension: string,
    question: Question,
    options?: { signal?: AbortSignal; timeout?: number },
  ): Promise<DialogAnswer> {
    if (!this.exchange) return null;
    const signal = AbortSignal.any([
      this.exchange.signal,
      ...(options?.signal ? [options.signal] : []),
    ]);
    if (signal.aborted) return null;
    const dialogId = crypto.randomUUID();
    const { promise, resolve } = Promise.withResolvers<DialogAnswer>();
    const withdraw = (): void => {
      if (this.#dialogs.delete(dialogId)) this.#emit({ type: "dialogClosed", dialogId });
      resolve(null);
    };
    this.#dialogs.set(dialogId, resolve);
    signal.addEventListener("abort", withdraw);
    const timer = options?.timeout ? setTimeout(withdraw, options.timeout) : undefined;
    this.#emit({ type: "dialog", dialogId, extension, ...question });

    const value = await promise;
    clearTimeout(timer);
    signal.removeEventListener("abort", withdraw);
    return value;
  }

  answer(dialogId: string, value: DialogAnswer): void {
    this.#dialogs.get(dialogId)?.(value);
    this.#dialogs.delete(dialogId);
  }

  /** A further turn, after the one under way. It is stored as a user's message, for all to see. */
  addTurn(extension: string, content: Parameters<AgentSession["sendUserMessage"]>[0]): void {
    const { exchange, session } = this;
    if (!exchange || !session) return;
    if (++exchange.addedTurns > MAX_ADDED_TURNS) {
      this.notify(
        extension,
        `插件已连续发起 ${MAX_ADDED_TURNS} 轮对话，先停在这里。需要继续请再发一条消息。`,
      );
      return;
    }
    exchange
      .enqueue(async () => exchange.signal.aborted || session.sendUserMessage(content))
      .catch((error: unknown) => this.reportError(extension, error));
  }

  compact({ customInstructions, onComplete, onError }: CompactOptions = {}): void {
    const { exchange, session } = this;
    const done =
      exchange && session
        ? exchange.enqueue(() => {
            exchange.signal.throwIfAborted();
            return session.compact(customInstructions);
          })
        : Promise.reject(noPrompt());
    done.then(onComplete, (error: Error) => onError?.(error));
  }
}

export function noPrompt(): Error {
  return new Error("The model can be used only while a message of the user's is being answered.");
}

/** Extensions are untyped, and colour their words for a terminal. */
export function plain(text: unknown): string {
  return stripVTControlCharacters(String(text ?? ""));
}
