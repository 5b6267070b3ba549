// How an entry with no picture is set in type. Its title decides, so it looks the same everywhere.

import { type Palette, palettes, pickByTitle } from "../../../design";

export type Layout = "slip" | "squares" | "initial" | "band" | "label" | "quotation";

/** Chosen so that neighbours among the starter prompts differ. */
const SEEDS = { layout: 171_219, palette: 104_972 };

/** Upright columns and squares suit only a short title that is all Chinese characters. */
function layoutsFor(title: string): Layout[] {
  const layouts: Layout[] = ["band", "label", "quotation"];
  // Alone and large, these would be a few bars, or would say nothing.
  if (/^(?![一二三把给第会小])\p{Script=Han}/u.test(title)) layouts.push("initial");
  if (/^\p{Script=Han}{1,12}$/u.test(title)) layouts.push("squares");
  if (/^\p{Script=Han}{1,9}$/u.test(title)) layouts.push("slip");
  return layouts;
}

export function lookOf(title: string): { layout: Layout; palette: Palette } {
  return {
    layout: pickByTitle(layoutsFor(title), title, SEEDS.layout),
    palette: pickByTitle(palettes, title, SEEDS.palette),
  };
}
