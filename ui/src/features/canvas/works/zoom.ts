// Where a picture lies in its pane. A view is relative to the picture, so that pictures of
// different sizes can share one and show the same part of themselves.

export type Size = { width: number; height: number };
export type Point = { x: number; y: number };
export type Frame = { pane: Size; picture: Size };

/** `zoom` is 1 when the picture fits. `x` and `y`, from 0 to 1, are its point at the pane's centre. */
export type View = Point & { zoom: number };

export const FIT: View = { zoom: 1, x: 0.5, y: 0.5 };

const LARGEST_SCALE = 8;

/** A small picture is not blown up to fit. */
function fitScale({ pane, picture }: Frame): number {
  return Math.min(1, pane.width / picture.width, pane.height / picture.height);
}

/** Screen pixels for each of the picture's. */
export function scaleOf(view: View, frame: Frame): number {
  return view.zoom * fitScale(frame);
}

function sizeOf(view: View, frame: Frame): Size {
  const scale = scaleOf(view, frame);
  return { width: frame.picture.width * scale, height: frame.picture.height * scale };
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** No edge comes away from the pane's, and a side that is shorter than the pane's is centred. */
function held(view: View, frame: Frame): View {
  const { width, height } = sizeOf(view, frame);
  const hold = (centre: number, share: number) =>
    share >= 1 ? 0.5 : clamp(centre, share / 2, 1 - share / 2);
  return {
    zoom: view.zoom,
    x: hold(view.x, frame.pane.width / width),
    y: hold(view.y, frame.pane.height / height),
  };
}

export function place(view: View, frame: Frame): Size & { left: number; top: number } {
  const { x, y } = held(view, frame);
  const { width, height } = sizeOf(view, frame);
  return {
    left: frame.pane.width / 2 - x * width,
    top: frame.pane.height / 2 - y * height,
    width,
    height,
  };
}

/** Moves the picture by so many pixels. */
export function pan(view: View, frame: Frame, by: Point): View {
  const { zoom, x, y } = held(view, frame);
  const { width, height } = sizeOf(view, frame);
  return held({ zoom, x: x - by.x / width, y: y - by.y / height }, frame);
}

/** What lies under `at`, in pixels from the pane's centre, stays there. */
export function zoomBy(view: View, frame: Frame, factor: number, at: Point = { x: 0, y: 0 }): View {
  const most = Math.max(view.zoom, LARGEST_SCALE / fitScale(frame));
  const zoom = clamp(view.zoom * factor, 1, most);
  const { x, y } = held(view, frame);
  const { width, height } = sizeOf(view, frame);
  const shift = 1 - view.zoom / zoom;
  return held({ zoom, x: x + (at.x / width) * shift, y: y + (at.y / height) * shift }, frame);
}

export function actualSize(view: View, frame: Frame, at?: Point): View {
  return zoomBy(view, frame, 1 / scaleOf(view, frame), at);
}

export function isZoomed(view: View): boolean {
  // Steps in and out again do not multiply to exactly 1.
  return view.zoom > 1.001;
}
