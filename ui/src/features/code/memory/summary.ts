import type { MemoryHit } from "../../../host";
import { withoutMarks } from "../timeline/format";
import { rewriteMentions } from "./card/mentions";

/** A card's excerpt as plain words. A card that it mentions is named if it is among `known`. */
export function plainSummary(summary: string, known: Pick<MemoryHit, "id" | "title">[]): string {
  const named = rewriteMentions(
    summary,
    (id) => known.find((card) => card.id === id)?.title ?? "…",
  );
  return withoutMarks(named.replace(/\[([^[\]]+)\]\([^()]*\)/g, "$1"));
}
