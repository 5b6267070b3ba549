import { type Dispatch, type SetStateAction, useCallback, useState } from "react";
import type { Asset } from "../../../host";
import { FIT, type Frame, type Size, type View } from "./zoom";

export type Zoom = {
  view: View;
  setView: Dispatch<SetStateAction<View>>;
  /** The ref of each pane. They are all of one size. */
  measure: (pane: HTMLElement | null) => (() => void) | undefined;
  /** Null for a video, and until there is a pane. */
  frameOf: (asset: Asset) => Frame | null;
};

/** One view, which all the pictures on show follow. */
export function useZoom(): Zoom {
  const [view, setView] = useState(FIT);
  const [pane, setPane] = useState<Size>();
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return undefined;
    const read = () => setPane({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(read);
    observer.observe(element);
    read();
    return () => observer.disconnect();
  }, []);
  return {
    view,
    setView,
    measure,
    frameOf: ({ width, height }) =>
      pane?.width && pane.height && width && height ? { pane, picture: { width, height } } : null,
  };
}
