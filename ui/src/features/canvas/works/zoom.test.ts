import { expect, test } from "vitest";
import { moveFor } from "./keys";
import { actualSize, FIT, type Frame, pan, place, scaleOf, type View, zoomBy } from "./zoom";

const pane = { width: 800, height: 500 };
const square: Frame = { pane, picture: { width: 2000, height: 2000 } };
const icon: Frame = { pane, picture: { width: 100, height: 50 } };

/** The picture's left, top, width and height in the pane. */
function check(view: View, frame: Frame, expected: number[]): void {
  expect(Object.values(place(view, frame)).map((value) => Math.round(value) + 0)).toEqual(expected);
}

test("a large picture fits, and a small one keeps its size", () => {
  check(FIT, square, [150, 0, 500, 500]);
  check(FIT, icon, [350, 225, 100, 50]);
});

test("what is under the pointer stays there", () => {
  const near = actualSize(FIT, square);
  check(near, square, [-600, -750, 2000, 2000]);
  // The pointer is at 500, 200, over the picture's pixel 1100, 950.
  check(zoomBy(near, square, 2, { x: 100, y: -50 }), square, [-1700, -1700, 4000, 4000]);
});

test("zoom ends at fitting, and at 800%", () => {
  expect(zoomBy({ zoom: 2, x: 0.6, y: 0.7 }, square, 0.01)).toEqual(FIT);
  expect(scaleOf(zoomBy(FIT, square, 1000), square)).toBe(8);
});

test("panning stops at the edges, and comes back from them at once", () => {
  const corner = pan(actualSize(FIT, square), square, { x: 9000, y: -9000 });
  check(corner, square, [0, -1500, 2000, 2000]);
  check(pan(corner, square, { x: -10, y: 10 }), square, [-10, -1490, 2000, 2000]);
  check(pan(FIT, square, { x: 50, y: 50 }), square, [150, 0, 500, 500]);
});

test("pictures of different resolutions show the same part under one view", () => {
  const view = zoomBy(FIT, square, 4, { x: 120, y: 80 });
  const coarse = { pane, picture: { width: 1000, height: 1000 } };
  expect(place(view, coarse)).toEqual(place(view, square));
});

test("the arrows turn to another work, until there is something to pan", () => {
  const near = actualSize(FIT, square);
  expect(moveFor("ArrowRight", FIT, square)).toEqual({ turn: 1 });
  expect(moveFor("ArrowRight", near, square)).toEqual({ view: { zoom: 4, x: 0.54, y: 0.5 } });
  expect(moveFor("PageUp", near, square)).toEqual({ turn: -1 });
  expect([moveFor("ArrowLeft", FIT, null), moveFor("+", FIT, null)]).toEqual([{ turn: -1 }, null]);
});
