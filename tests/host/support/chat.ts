// One conversation, watched the way the interface watches it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { ModelDouble, Reply } from "../../doubles/model/index.ts";
import type {
  Agent,
  Answer,
  Bridge,
  ConversationEvent,
  ConversationRef,
  Feed,
  Project,
  Request,
} from "./bridge.ts";
import { stall } from "./replies.ts";
import { lineOf, replay, type Timeline } from "./timeline.ts";

interface Parts {
  at: ConversationRef;
  folder: string;
  agent: Agent;
  model: ModelDouble;
}

export class Chat {
  readonly at: ConversationRef;
  readonly folder: string;
  readonly agent: Agent;
  readonly model: ModelDouble;
  readonly #app: { bridge: Bridge };
  feed: Feed<ConversationEvent>;

  constructor(app: { bridge: Bridge }, parts: Parts) {
    this.#app = app;
    this.at = parts.at;
    this.folder = parts.folder;
    this.agent = parts.agent;
    this.model = parts.model;
    this.feed = app.bridge.subscribe("conversations.watch", this.at);
  }

  get historyFile(): string {
    return this.path(`.makelore/sessions/${this.at.conversationId}.jsonl`);
  }

  path(relative: string): string {
    return join(this.folder, relative);
  }

  project(): Promise<Project> {
    return this.#app.bridge.read("projects.watch", { projectId: this.at.projectId });
  }

  /** Subscribes anew, as the interface does after a restart, and gives the snapshot. */
  reopen(): Promise<Timeline> {
    this.feed = this.#app.bridge.subscribe("conversations.watch", this.at);
    return this.until(() => true);
  }

  async until(isWanted: (timeline: Timeline) => boolean): Promise<Timeline> {
    await this.feed.until(() => isWanted(replay(this.feed.events)));
    return replay(this.feed.events);
  }

  /** Returns the message's id. */
  async send(text: string, id: string = randomUUID()): Promise<string> {
    await this.#app.bridge.call("conversations.send", { ...this.at, message: { id, text } });
    return id;
  }

  /** What follows the message `id`, once the run has ended. */
  async linesAfter(id: string): Promise<string[]> {
    const { nodes } = await this.until(
      ({ nodes, state }) => state.run === "idle" && nodes.some((node) => node.id === id),
    );
    return nodes.slice(nodes.findIndex((node) => node.id === id) + 1).map(lineOf);
  }

  /** Sends `text`, which the model will answer with `replies`. */
  begin(text: string, ...replies: Reply[]): Promise<string> {
    this.model.script(replies);
    return this.send(text);
  }

  /** Returns once the model has said `想一想` and waits at the gate `go`. */
  async beginStalled(text: string): Promise<string> {
    const id = await this.begin(text, stall("想一想"));
    await this.until(({ nodes }) => nodes.map(lineOf).at(-1) === "text (active): 想一想");
    return id;
  }

  async turn(text: string, ...replies: Reply[]): Promise<string[]> {
    return this.linesAfter(await this.begin(text, ...replies));
  }

  /** The next question for the user. Fails if the run ends without one. */
  async question(): Promise<Request> {
    const { state } = await this.until(
      ({ nodes, state }) => state.request !== null || (state.run === "idle" && nodes.length > 0),
    );
    return state.request ?? assert.fail("nothing was asked");
  }

  async answer({ id }: Request, type: Answer["type"]): Promise<void> {
    const answering = { ...this.at, requestId: id, answer: { type } };
    await this.#app.bridge.call("conversations.answer", answering);
    await this.until(({ state }) => state.request?.id !== id);
  }

  async abort(): Promise<void> {
    await this.#app.bridge.call("conversations.abort", this.at);
  }
}
