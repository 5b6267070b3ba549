// `[[id]]` in a card's body names another card.

import type { MemoryLink } from "../../../../host";
import { rewriteProse } from "../../markdown/prose";

const PREFIX = "#card-";

/** Turns each mention into a Markdown link that `mentionsByAddress` explains. */
export function linkMentions(body: string): string {
  const ids = mentionsIn(body);
  return rewriteMentions(body, (id) => `[…](${PREFIX}${ids.indexOf(id)})`);
}

export function rewriteMentions(body: string, rewrite: (id: string) => string): string {
  return rewriteProse(body, (prose) =>
    prose.replace(/\[\[([^[\]\n|]+)(?:\|[^[\]\n]*)?\]\]/g, (_, id: string) => rewrite(id.trim())),
  );
}

/** Links hold a position in this list, since an id may have any character in it. */
function mentionsIn(body: string): string[] {
  const ids: string[] = [];
  rewriteMentions(body, (id) => {
    ids.push(id);
    return "";
  });
  return ids;
}

export type Mention = Pick<MemoryLink, "id" | "title">;

/** The card behind each address that `linkMentions` makes. A Lore id lacks its kind. */
export function mentionsByAddress(body: string, links: MemoryLink[]): Map<string, Mention> {
  return new Map(
    mentionsIn(body).map((written, index) => {
      const link =
        links.find(({ id }) => id === written) ??
        links.find(({ id, kind }) => id === `${kind}.${written}`);
      return [PREFIX + index, { id: link?.id ?? written, title: link?.title ?? null }];
    }),
  );
}
