// Colours for covers that are set in type.

export type Palette = {
  /** The ground, and the title on it. */
  ground: string;
  /** Small text. */
  quiet: string;
  /** Rules and marks. */
  accent: string;
};

export const palettes: Palette[] = [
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

/** FNV-1a. */
function hash(text: string, seed: number): number {
  let value = seed;
  for (const character of text)
    value = Math.imul(value ^ (character.codePointAt(0) ?? 0), 0x1000193);
  // Its low bits are its weakest.
  return value >>> 8;
}

/** The same title always gets the same item. */
export function pickByTitle<Item>(items: Item[], title: string, seed: number): Item {
  return items[hash(title, seed) % items.length] as Item;
}
