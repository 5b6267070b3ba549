// Loaded with the first formula: KaTeX and its fonts are large, and most replies have none.

import "katex/dist/katex.min.css";
import katex from "katex";
import "katex/contrib/mhchem";

/** Draws `tex` into `element`, or says that it cannot. */
export function typeset(tex: string, element: HTMLElement, displayMode: boolean): boolean {
  try {
    // The limits keep a runaway macro or rule from freezing or covering the window.
    katex.render(tex, element, { displayMode, strict: false, maxSize: 20, maxExpand: 200 });
    return true;
  } catch {
    return false;
  }
}
