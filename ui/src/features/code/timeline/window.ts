// Only a window of a long conversation is drawn. It is measured in nodes and holds whole turns.

import type { Turn } from "../conversation/turns";

export const WINDOW_NODES = 120;
export const PAGE_NODES = 100;

/** Ids of its first and last turns. An end that is null moves on as the conversation grows. */
export type TurnWindow = { first: string | null; last: string | null };

export const LATEST: TurnWindow = { first: null, last: null };

function sizeOf({ user, process, conclusion, errors }: Turn): number {
  return (user === null ? 0 : 1) + process.length + conclusion.length + errors.length;
}

export function countNodes(turns: Turn[]): number {
  return turns.reduce((sum, turn) => sum + sizeOf(turn), 0);
}

/** The fewest turns from the start of `turns` that make up `nodes`. */
function take(turns: Turn[], nodes: number): Turn[] {
  let sum = 0;
  const end = turns.findIndex((turn) => {
    sum += sizeOf(turn);
    return sum >= nodes;
  });
  return end < 0 ? turns : turns.slice(0, end + 1);
}

export function lastTurns(turns: Turn[], nodes: number): Turn[] {
  return take(turns.toReversed(), nodes).toReversed();
}

/** From the turn `id`, or from the start if it is no longer there. */
export function turnsFrom(turns: Turn[], id: string | undefined): Turn[] {
  return turns.slice(
    Math.max(
      0,
      turns.findIndex((turn) => turn.id === id),
    ),
  );
}

export function turnsIn(turns: Turn[], { first, last }: TurnWindow): Turn[] {
  const onward = first === null ? lastTurns(turns, WINDOW_NODES) : turnsFrom(turns, first);
  const end = onward.findIndex(({ id }) => id === last);
  return end < 0 ? onward : onward.slice(0, end + 1);
}

/** The `last` of a window that goes on for a page after the turn `id`. */
export function pageAfter(turns: Turn[], id: string | undefined): string | null {
  const last = take(turnsFrom(turns, id).slice(1), PAGE_NODES).at(-1);
  return last && last !== turns.at(-1) ? last.id : null;
}

export function around(turns: Turn[], id: string): TurnWindow {
  const index = turns.findIndex((turn) => turn.id === id);
  const [first] = lastTurns(turns.slice(0, index), WINDOW_NODES - PAGE_NODES);
  return { first: first?.id ?? id, last: pageAfter(turns, id) };
}
