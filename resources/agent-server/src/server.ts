// Routes the host's messages to channels, and gives each history file one writer at a time.

import { Channel } from "./channel.ts";
import type { Conversation, Emit, HostMessage, ServerMessage } from "./protocol.ts";

export class Server {
  readonly #send: (message: ServerMessage) => void;
  readonly #channels = new Map<string, Channel>();
  /** The latest channel on each history file, until it has finished closing. */
  readonly #writers = new Map<string, Channel>();

  constructor(send: (message: ServerMessage) => void) {
    this.#send = send;
  }

  handle(message: HostMessage): void {
    const emit: Emit = (event) => this.#send({ channel: message.channel, ...event });
    const channel = this.#channels.get(message.channel);
    if (message.type === "open") {
      this.#open(message.channel, message, emit);
    } else if (message.type === "close") {
      this.#close(message.channel);
    } else if (channel) {
      channel.handle(message);
    } else if (message.type === "prompt") {
      emit({ type: "accepted" });
      emit({ type: "settled", aborted: false, error: "The channel is not open." });
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#writers.values()].map((channel) => channel.close()));
  }

  #open(name: string, conversation: Conversation, emit: Emit): void {
    const previous = this.#writers.get(conversation.historyFile);
    if (this.#channels.has(name) || previous?.isActive) {
      emit({ type: "failed", message: "The channel or its history file is already open." });
      return;
    }
    // A channel that is closing still has its aborted answer to write.
    const channel = new Channel(conversation, emit, previous?.close());
    this.#channels.set(name, channel);
    this.#writers.set(conversation.historyFile, channel);
    void channel.closed.then(() => {
      if (this.#channels.get(name) === channel) this.#channels.delete(name);
      if (this.#writers.get(conversation.historyFile) === channel)
        this.#writers.delete(conversation.historyFile);
    });
  }

  #close(name: string): void {
    void this.#channels.get(name)?.close();
    this.#channels.delete(name);
  }
}
