// Turns with an agent through the gateway, for the activities that need one.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { lastUserText, type Step } from "../../../../doubles/model/index.ts";
import type { TimelineNode } from "../../../../host/support/bridge.ts";
import type { Chat } from "../../../../host/support/chat.ts";
import { eventually } from "../../../../host/support/eventually.ts";
import { SCHOOL_MODEL } from "../../../../host/support/services.ts";
import { lineOf, type Timeline } from "../../../../host/support/timeline.ts";
import { type Errand, type Harm, rotating, Setback } from "../activity.ts";
import type { Place } from "../place.ts";

export const GATEWAY = /^POST \/api\/gateway\/v1\/chat/;
const ACCOUNT = "works-square";
/** In thousandths of a point, for the usage that the double reports: 100 tokens in and 20 out. */
const WHOLE_CALL = 40;

export class Talk {
  /** Its project and agent are those of every conversation. */
  readonly first: Chat;
  readonly #place: Place;
  readonly #chats: Chat[] = [];
  readonly #nextChat: () => Promise<Chat>;
  /** Messages that were confirmed as sent, and answers that were shown as finished. */
  readonly #acknowledged = new Set<string>();
  /** The answers whose turn was seen to end, by which time they are in the outbox. */
  readonly #inOutbox: string[] = [];

  static async start(place: Place): Promise<Talk> {
    const offered = place.showing(place.bridge.subscribe("models.accounts", null));
    await offered.until(([first]) => first?.id === ACCOUNT);
    const options = { model: place.vendor, accountId: ACCOUNT, modelId: SCHOOL_MODEL };
    return new Talk(place, await place.app.chat(options));
  }

  private constructor(place: Place, first: Chat) {
    this.#place = place;
    this.first = first;
    place.showing(first.feed);
    this.#nextChat = rotating(this.#chats, 8, async () => {
      const chat = await first.sibling();
      place.showing(chat.feed);
      return chat;
    });
  }

  /** A turn in which the model calls whichever tools are `stillToDo`, and then answers. */
  async turn(mark: string, stillToDo: () => Step[], onNode?: (node: TimelineNode) => void) {
    const place = this.#place;
    const chat = await this.#nextChat();
    const [request, nudge] = [`请做${mark}`, `请继续${mark}`];
    const ids = { [request]: randomUUID(), [nudge]: randomUUID() };
    const answer = `${mark}做完了。`;
    const chargesBefore = this.#charges().length;
    place.vendor.teach(mark, () => {
      const tools = stillToDo();
      return [{ text: tools.length > 0 ? "我来动手。" : answer, chunk: 4, delayMs: 15 }, ...tools];
    });

    const say = async (text: string): Promise<TimelineNode | undefined> => {
      const id = ids[text] ?? assert.fail();
      await chat.send(text, { id });
      this.#acknowledged.add(`user: ${text}`);
      const hasPaused = ({ nodes, state }: Timeline) => {
        const start = nodes.findIndex((node) => node.id === id);
        for (const node of start < 0 ? [] : nodes.slice(start)) {
          place.note(`${node.kind === "tool" ? node.tool.name : node.kind} ${node.status}`);
          onNode?.(node);
        }
        return start >= 0 && (state.run === "idle" || state.request !== null);
      };
      for (;;) {
        const { nodes, state } = await chat.until(hasPaused);
        if (!state.request) return nodes.at(-1);
        place.note(`allows the ${state.request.kind}`);
        await chat.answer(state.request, "allow").catch((failure: Partial<Setback>) => {
          // The question has gone with its turn.
          if (failure.error?.code !== "conflict") throw failure;
        });
      }
    };

    let attempts = 0;
    const isAnswer = (node?: TimelineNode) => node && lineOf(node) === `text: ${answer}`;
    return {
      attempt: async () => {
        const isRetry = attempts++ > 0;
        await this.#open(chat);
        let last = await say(request);
        // The same message starts nothing, so after a broken turn the user has to ask for more.
        if (isRetry && !isAnswer(last)) last = await say(nudge);
        if (last?.kind === "error") throw new Setback({ code: last.code, message: last.text });
        assert.ok(isAnswer(last), JSON.stringify(last));
        this.#acknowledged.add(`text: ${answer}`);
        if (!isRetry) this.#inOutbox.push(answer);
      },
      expectDone: (harm) => this.#expectCharged(mark, this.#charges().slice(chargesBefore), harm),
    } satisfies Errand;
  }

  async expectKept(): Promise<void> {
    const lines: string[] = [];
    for (const chat of this.#chats) {
      const { nodes, earlier } = await this.#open(chat);
      assert.equal(earlier, null, "a conversation fits one page");
      lines.push(...nodes.map(lineOf));
    }
    const kept = lines.filter((line) => this.#acknowledged.has(line));
    assert.deepEqual(kept, [...this.#acknowledged]);
  }

  async expectDelivered(): Promise<void> {
    const missing = () => {
      const arrived = JSON.stringify(this.#place.query("SELECT messages FROM observations"));
      return this.#inOutbox.filter((answer) => !arrived.includes(answer));
    };
    await eventually(missing).toEqual([]);
  }

  #open(chat: Chat): Promise<Timeline> {
    const opening = chat.reopen();
    this.#place.showing(chat.feed);
    return opening;
  }

  #charges(): { amount: number; state: string }[] {
    const select = "SELECT amount, state FROM charges WHERE ability = 'chat' ORDER BY rowid";
    return this.#place.query(select);
  }

  /** A turn needs two calls. A fault may cost one more, whole or in part, if the vendor got it. */
  async #expectCharged(mark: string, charges: { amount: number; state: string }[], harm: Harm) {
    const asked = (await this.#place.vendor.sent((it) => lastUserText(it).includes(mark))).length;
    const settled = charges.filter(({ state }) => state === "settled");
    const whole = settled.filter(({ amount }) => amount === WHOLE_CALL).length;
    const most = harm && harm.fault !== "stalled" ? 3 : 2;
    const story = `the vendor was asked ${asked} times, for ${JSON.stringify(charges)}`;
    assert.ok(whole >= 2 && whole <= asked, story);
    assert.ok(asked <= charges.length && charges.length <= most, story);
  }
}
