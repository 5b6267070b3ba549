// How an entry with no picture is set in type. Its title decides, so it looks the same everywhere.

export type Layout = "slip" | "squares" | "initial" | "band" | "label" | "quotation";

export type Palette = {
  /** The ground, and the title on it. */
  ground: string;
  /** Small text. */
  quiet: string;
  /** Rules and marks. */
  accent: string;
};

const palettes: Palette[] = [
  { ground: "bg-brand-deep text-canvas", quiet: "text-brand-pale", accent: "text-spark-pale" },
  { ground: "bg-warning-soft text-ink", quiet: "text-warning", accent: "text-spark-ink" },
  { ground: "bg-brand-pale text-brand-deep", quiet: "text-brand-deep", accent: "text-brand" },
  { ground: "bg-spark-soft text-spark-ink", quiet: "text-ink-soft", accent: "text-spark" },
  { ground: "bg-ink text-warning-soft", quiet: "text-line-strong", accent: "text-spark" },
  { ground: "bg-success-soft text-success", quiet: "text-ink-soft", accent: "text-success" },
  { ground: "bg-brand text-canvas", quiet: "text-brand-soft", accent: "text-brand-pale" },
  { ground: "bg-spark-pale text-ink", quiet: "text-ink", accent: "text-spark-ink" },
  { ground: "bg-brand-soft text-brand-deep", quiet: "text-ink-soft", accent: "text-brand" },
];

/** Chosen so that neighbours among the starter prompts differ. */
const SEEDS = { layout: 171_219, palette: 104_972 };

/** FNV-1a. */
function hash(text: string, seed: number): number {
  let value = seed;
  for (const character of text)
    value = Math.imul(value ^ (character.codePointAt(0) ?? 0), 0x1000193);
  // Its low bits are its weakest.
  return value >>> 8;
}

/** Upright columns and squares suit only a short title that is all Chinese characters. */
function layoutsFor(title: string): Layout[] {
  const layouts: Layout[] = ["band", "label", "quotation"];
  // Alone and large, these would be a few bars, or would say nothing.
  if (/^(?![一二三把给第会小])\p{Script=Han}/u.test(title)) layouts.push("initial");
  if (/^\p{Script=Han}{1,12}$/u.test(title)) layouts.push("squares");
  if (/^\p{Script=Han}{1,9}$/u.test(title)) layouts.push("slip");
  return layouts;
}

function pick<Item>(items: Item[], title: string, seed: number): Item {
  return items[hash(title, seed) % items.length] as Item;
}

export function lookOf(title: string): { layout: Layout; palette: Palette } {
  return {
    layout: pick(layoutsFor(title), title, SEEDS.layout),
    palette: pick(palettes, title, SEEDS.palette),
  };
}
