// One prompt, from its user message until Pi has nothing left to do, retries and compaction included.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { UserMessage } from "@earendil-works/pi-ai";
import type { AgentSession, AgentSessionEvent } from "@earendil-works/pi-coding-agent";
import { toDelta } from "./delta.ts";
import { describeError } from "./errors.ts";
import { COMMAND_ENTRY } from "./history-entries.ts";
import type { Emit, UserInput, UserTag } from "./protocol.ts";
import type { OpenSession } from "./session.ts";

export type TaggedUserMessage = UserMessage & { makelore?: UserTag };

export class Run {
  readonly #session: AgentSession;
  readonly #extensions: OpenSession["extensions"];
  readonly #input: UserInput;
  readonly #emit: Emit;
  #started = false;
  readonly #abort = new AbortController();
  #isInputStored = false;
  #compacting = false;
  /** Ids last put in Pi's steering queue, and those Pi has since taken from it. */
  #offered: string[] = [];
  readonly #taken = new Set<string>();

  constructor({ session, extensions }: OpenSession, input: UserInput, emit: Emit) {
    this.#session = session;
    this.#extensions = extensions;
    this.#input = input;
    this.#emit = emit;
  }

  get #aborted(): boolean {
    return this.#abort.signal.aborted;
  }

  /** Never rejects. */
  async execute(): Promise<{ aborted: boolean; error: string | null }> {
    this.#started = true;
    const unsubscribe = this.#session.subscribe((event) => this.#observe(event));
    try {
      await this.#prompt();
      return { aborted: this.#aborted, error: null };
    } catch (error) {
      return { aborted: this.#aborted, error: describeError(error) };
    } finally {
      unsubscribe();
      this.#session.clearQueue();
    }
  }

  abort(): void {
    this.#abort.abort();
    if (!this.#started) return;
    // Pi would otherwise still deliver the queue after an aborted tool call.
    this.#session.clearQueue();
    void this.#session.abort();
  }

  steer(waiting: UserInput[]): void {
    if (this.#aborted) return;
    const { agent } = this.#session;
    // Pi takes the whole queue at once, and may compact before it stores what it took,
    // so the history cannot tell which messages are on their way.
    if (!agent.hasQueuedMessages()) for (const id of this.#offered) this.#taken.add(id);
    const fresh = waiting
      .filter(({ id }) => id !== this.#input.id && !this.#taken.has(id))
      // A command stays with the host, which sends it as a prompt of its own.
      .filter(({ text }) => !this.#extensions?.isCommand(text));
    this.#offered = fresh.map(({ id }) => id);
    agent.clearSteeringQueue();
    for (const input of fresh) agent.steer(toUserMessage(input, { steers: true }));
  }

  #prompt(): Promise<void> {
    const { text } = this.#input;
    if (!this.#extensions) return this.#session.prompt(text, { expandPromptTemplates: false });
    return this.#extensions.prompt({
      text,
      signal: this.#abort.signal,
      abort: () => this.abort(),
      storeAsCommand: () => {
        const message = toUserMessage(this.#input, { command: true });
        this.#session.sessionManager.appendCustomEntry(COMMAND_ENTRY, message);
        this.#isInputStored = true;
      },
    });
  }

  #observe(event: AgentSessionEvent): void {
    switch (event.type) {
      case "agent_start":
        this.#repeatAbort();
        break;
      case "message_update": {
        const delta = toDelta(event.assistantMessageEvent);
        if (delta) this.#emit(delta);
        break;
      }
      case "message_end":
        this.#beforeStoring(event.message);
        break;
      case "auto_retry_start":
      case "summarization_retry_scheduled":
        this.#emit({
          type: "retry",
          attempt: event.attempt,
          maxAttempts: event.maxAttempts,
          delayMs: event.delayMs,
        });
        break;
      case "compaction_start":
        this.#compacting = true;
        this.#emit({ type: "compacting" });
        this.#repeatAbort();
        break;
      case "compaction_end":
        // Pi also sends this, with no start, when it gives up on a second overflow.
        if (this.#compacting) this.#emit({ type: "compacted", error: event.errorMessage ?? null });
        this.#compacting = false;
        break;
    }
  }

  /** Pi forgets an abort that came before the work it should stop. */
  #repeatAbort(): void {
    if (this.#aborted) void this.#session.abort();
  }

  #beforeStoring(message: AgentMessage): void {
    // Steering messages are tagged already. Pi builds the prompt's, and then those of extensions.
    if (message.role !== "user" || (message as TaggedUserMessage).makelore) return;
    (message as TaggedUserMessage).makelore = this.#isInputStored
      ? { id: crypto.randomUUID(), attachments: [], steers: true }
      : toTag(this.#input);
    this.#isInputStored = true;
  }
}

function toUserMessage(
  input: UserInput,
  role: Pick<UserTag, "steers" | "command">,
): TaggedUserMessage {
  return {
    role: "user",
    content: [{ type: "text", text: input.text }],
    timestamp: Date.now(),
    makelore: { ...toTag(input), ...role },
  };
}

function toTag({ id, attachments }: UserInput): UserTag {
  return { id, attachments };
}
