// The host's end of one channel.

import { once } from "node:events";
import type { AssistantMessage, Message } from "@earendil-works/pi-ai";
import type { Attachment, Command, Event, UserInput } from "../../src/protocol.ts";
import type { ServerProcess } from "./process.ts";

type EventOf<Type> = Extract<Event, { type: Type }>;

export const DONE = { type: "settled", aborted: false, error: null };
export const ABORTED = { type: "settled", aborted: true, error: null };

export function input(text: string, attachments: Attachment[] = []): UserInput {
  return { id: crypto.randomUUID(), text, attachments };
}

export class Channel {
  readonly name = crypto.randomUUID();
  readonly events: Event[] = [];
  readonly #server: ServerProcess;
  #read = 0;

  constructor(server: ServerProcess) {
    this.#server = server;
    server.on("message", ({ channel, ...event }) => {
      if (channel === this.name) this.events.push(event);
    });
  }

  send(...commands: Command[]): void {
    this.#server.send(...commands.map((command) => ({ channel: this.name, ...command })));
  }

  prompt(text: string, attachments?: Attachment[]): void {
    this.send({ type: "prompt", message: input(text, attachments) });
  }

  /** Skips to the next event of one of these types. */
  async next<Type extends Event["type"]>(...types: Type[]): Promise<EventOf<Type>> {
    for (;;) {
      while (this.#read === this.events.length) await once(this.#server, "message");
      const event = this.events[this.#read++] as EventOf<Type>;
      if (types.includes(event.type)) return event;
    }
  }

  answer(callId: string): void {
    this.send({ type: "toolResult", callId, text: "written", isError: false, details: {} });
  }

  /** Answers or allows every tool call until the run settles. */
  async finish(): Promise<EventOf<"settled">> {
    for (;;) {
      const event = await this.next("toolCall", "extensionCall", "settled");
      if (event.type === "settled") return event;
      this.answer(event.callId);
    }
  }

  turn(text: string, attachments?: Attachment[]): Promise<EventOf<"settled">> {
    this.prompt(text, attachments);
    return this.finish();
  }

  all<Type extends Event["type"]>(type: Type): EventOf<Type>[] {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  get messages(): Message[] {
    return this.all("entry").flatMap(({ entry }) =>
      entry.type === "message" ? [entry.message as Message] : [],
    );
  }

  get lastAnswer(): AssistantMessage | undefined {
    return this.messages.findLast((message) => message.role === "assistant");
  }

  get notices(): string[] {
    return this.all("notice").map(({ extension, text }) => `${extension}: ${text}`);
  }

  /** Each stored message as `role: text`. */
  get said(): string[] {
    return this.messages.map(({ role, content }) => {
      const blocks = typeof content === "string" ? [{ text: content }] : content;
      return `${role}: ${blocks.map((block) => ("text" in block ? block.text : "")).join("")}`;
    });
  }
}
