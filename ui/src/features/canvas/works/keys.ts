// What a key does in the viewer.

import { actualSize, FIT, type Frame, isZoomed, type Point, pan, type View, zoomBy } from "./zoom";

export const ZOOM_STEP = Math.SQRT2;

const PAN_STEP = 80;

/** The picture moves against the arrow, as a page does. */
const arrows: Record<string, Point> = {
  ArrowLeft: { x: PAN_STEP, y: 0 },
  ArrowRight: { x: -PAN_STEP, y: 0 },
  ArrowUp: { x: 0, y: PAN_STEP },
  ArrowDown: { x: 0, y: -PAN_STEP },
};

const turns: Record<string, number> = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };

export type Move = { view: View } | { turn: number };

/** The arrows pan a picture that is zoomed in, and otherwise turn to another work. */
export function moveFor(key: string, view: View, frame: Frame | null): Move | null {
  if (frame) {
    const by = arrows[key];
    if (by && isZoomed(view)) return { view: pan(view, frame, by) };
    if (key === "+" || key === "=") return { view: zoomBy(view, frame, ZOOM_STEP) };
    if (key === "-") return { view: zoomBy(view, frame, 1 / ZOOM_STEP) };
    if (key === "0") return { view: FIT };
    if (key === "1") return { view: actualSize(view, frame) };
  }
  const turn = turns[key];
  return turn ? { turn } : null;
}
