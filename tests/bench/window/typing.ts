// From a key at the X server to its letter on the screen, in the real window.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { type Screen, whenShown } from "../../e2e/support/screen.ts";
import { answered, composer } from "../../e2e/support/steps.ts";
import type { Chat } from "../../host/support/chat.ts";
import { CODE, lengthen } from "../../host/support/history.ts";
import { say } from "../../host/support/replies.ts";
import type { Measure } from "../report.ts";
import { headline, interleave, measure, scaled } from "../rounds.ts";
import { addressOf, type DrivenWindow, Seat } from "./seat.ts";

/** Of each turn at the keyboard. They are short, since a shared machine's speed drifts. */
const SECONDS = 5;
const STREAM = { chunk: 4, perSecond: 100 };
const SECTION = `## 画出格子

先把画布分成**九个格子**，每一格记下它的位置。点到哪一格，就在哪一格里画上棋子，再检查有没有连成一线。

- 用 \`draw\` 画一格
- 用 \`check\` 检查输赢

${CODE}`;
/** Narrower than an "m", and wider than the caret, which blinks. */
const MOVED_PX = 6;

/** Runs in the page: the row through the small letters of the composer's first line. */
function composerRow(): [x: number, y: number] {
  const box = document.querySelector("textarea[aria-label=消息]")?.getBoundingClientRect();
  return [Math.round(box?.left ?? 0), Math.round((box?.top ?? 0) + 12)];
}

interface Typed {
  waits: number[];
  /** Between changes of the timeline, as seen at each key. */
  gaps: number[];
}

/** Types a letter and rubs it out again, about seven keys a second. */
async function typeFor(
  ui: DrivenWindow,
  screen: Screen,
  press: (key: string) => void,
): Promise<Typed> {
  const [x, y] = await ui.evaluate(composerRow);
  const endOfInk = () => screen.pixels(x, y, 120).findLastIndex((pixel) => (pixel & 0xff) < 0xa0);
  const timeline = () =>
    [100, 150, 200, 250].map((above) => screen.pixels(x, y - above, 200)).join();
  const typed: Typed = { waits: [], gaps: [] };
  const startedAt = performance.now();
  let last = { picture: timeline(), at: startedAt };
  for (let key = 0; performance.now() - startedAt < SECONDS * 1000 || key % 2 === 1; key++) {
    const [before, pressedAt] = [endOfInk(), performance.now()];
    press(key % 2 ? "BackSpace" : "m");
    const shownAt = await whenShown(() => Math.abs(endOfInk() - before) >= MOVED_PX);
    typed.waits.push(shownAt - pressedAt);
    if (timeline() !== last.picture) {
      typed.gaps.push(shownAt - last.at);
      last = { picture: timeline(), at: shownAt };
    }
    // From the press, as a typist does not wait. Uneven, so as to keep step with neither frames nor stream.
    await setTimeout(Math.max(0, pressedAt + 100 + ((key * 37) % 83) - performance.now()));
  }
  return typed;
}

export async function typing(): Promise<Measure[]> {
  await using seat = new Seat();
  const screen = await seat.prepare();
  const empty = await seat.app.chat();
  const streaming = [await empty.sibling(), await empty.sibling(), await empty.sibling()] as const;
  const [long] = streaming;
  for (const chat of streaming) await chat.turn("做一个井字棋", say("好。"));
  lengthen(long.historyFile, 999);
  const ui = await seat.openWindow();
  const keyboard = seat.app.computer.start("xdotool", ["-"]);
  const press = (key: string) => keyboard.child.stdin.write(`key --delay 0 ${key}\n`);

  const open = async ({ at }: Chat): Promise<void> => {
    await ui.go(addressOf(at));
    await setTimeout(1000);
    await composer(ui).fill("mm");
  };
  const inEmpty = async (): Promise<number[]> => {
    await open(empty);
    await setTimeout(1000);
    return (await typeFor(ui, screen, press)).waits;
  };
  const redraws = measure("between redraws of the answer meanwhile (ms)");
  const duringStreams = async (round: number): Promise<number[]> => {
    await open(long);
    const characters = STREAM.chunk * STREAM.perSecond * (SECONDS + 2);
    const text = SECTION.repeat(Math.ceil(characters / SECTION.length));
    const steps = [{ gate: `go ${round}` }, { text, ...STREAM }, { text: `第${round}轮写完了` }];
    empty.model.script(streaming.map(() => ({ steps })));
    const sent = (await empty.model.requests()).length;
    for (const { at } of streaming) {
      const message = { id: crypto.randomUUID(), text: "接着写", attachments: [] };
      await ui.call("conversations.send", { ...at, message, delivery: "followUp" });
    }
    await empty.model.requests(sent + streaming.length);
    empty.model.release(`go ${round}`);
    await setTimeout(1000);
    const { waits, gaps } = await typeFor(ui, screen, press);
    assert.ok(gaps.length >= SECONDS / 2, "the answer stood still");
    redraws.samples.push(...gaps);
    await answered(ui, `第${round}轮写完了`);
    return waits;
  };

  const peer = measure("an empty conversation (ms)");
  const ours = headline("2,000 messages and three streams (ms)", { of: "p95", limit: 1.5, peer });
  const measures = await interleave(scaled(10), [
    [ours, duringStreams],
    [peer, inEmpty],
  ]);
  return [...measures, redraws];
}
