// From choosing a conversation to the frame that shows its end, in the real window.

import { setTimeout } from "node:timers/promises";
import type { Chat } from "../../host/support/chat.ts";
import { lengthen } from "../../host/support/history.ts";
import { say } from "../../host/support/replies.ts";
import type { Measure } from "../report.ts";
import { headline, interleave, measure, scaled } from "../rounds.ts";
import { addressOf, Seat } from "./seat.ts";

const ROUNDS = scaled(11);
/** For what the last one left to do, such as colouring its code. */
const PAUSE_MS = 1000;

/** Runs in the page. */
async function open(address: string, lastQuestion: string): Promise<number> {
  const isThere = () =>
    document.querySelector("[role=log] article:last-of-type")?.textContent?.includes(lastQuestion);
  const startedAt = performance.now();
  location.assign(address);
  do await new Promise(requestAnimationFrame);
  while (!isThere());
  // A frame's callback runs before it is painted, and a timer set there runs after.
  await new Promise((resolve) => window.setTimeout(resolve));
  return performance.now() - startedAt;
}

export async function openHistory(): Promise<Measure[]> {
  await using seat = new Seat();
  await seat.prepare();
  const empty = await seat.app.chat();
  // One for each round, so that neither side can have it in memory. The last is a rehearsal.
  const fill = async (messages: number): Promise<Chat[]> => {
    const chats: Chat[] = [];
    while (chats.length <= ROUNDS) {
      const chat = await empty.sibling();
      await chat.turn(`${messages} 条消息`, say("好。"));
      lengthen(chat.historyFile, messages / 2 - 1);
      chats.push(chat);
    }
    return chats;
  };
  const [long, short] = [await fill(10_000), await fill(100)];
  const ui = await seat.openWindow();

  const among = (chats: Chat[], messages: number) => async (round: number) => {
    await ui.go(addressOf(empty.at));
    await setTimeout(PAUSE_MS);
    const { at } = chats[round] as Chat;
    const ms = await ui.evaluate(open, addressOf(at), `第${messages / 2 - 1}问`);
    await setTimeout(PAUSE_MS);
    return ms;
  };
  await among(short, 100)(ROUNDS);
  const peer = measure("100 messages (ms)");
  return await interleave(ROUNDS, [
    [headline("10,000 messages (ms)", { of: "median", limit: 2, peer }), among(long, 10_000)],
    [peer, among(short, 100)],
  ]);
}
