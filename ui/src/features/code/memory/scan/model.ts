import type { Offer } from "../../models/choice";

/** Words that vendors give their small models. Whole words: "gemini" and "minimax" are not small. */
const CHEAP = /(?<![a-z])(?:flashx?|mini|nano|haiku|turbo|lite|airx?|small)(?![a-z])/i;

function soundsCheap({ model }: Offer): boolean {
  return CHEAP.test(model.settings.id);
}

/** The model to suggest for a scan. `configured` is an id or, as Lore writes it, a part of one. */
export function suggestModel(offers: Offer[], configured: string | null): Offer | undefined {
  const wanted = configured?.toLowerCase();
  const idOf = ({ model }: Offer) => model.settings.id.toLowerCase();
  return (
    offers.find((offer) => idOf(offer) === wanted) ??
    offers.find((offer) => wanted && idOf(offer).includes(wanted)) ??
    offers.find(soundsCheap) ??
    offers[0]
  );
}
