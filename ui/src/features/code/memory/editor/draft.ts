// A card while it is being edited.

import type { MemoryCard, MemoryDraft, MemoryLink } from "../../../../host";

export type DraftLink = Pick<MemoryLink, "relation" | "id" | "title" | "kind">;

/** Lists are as typed: `tags` and `aliases` on one line, `files` one to a line. */
export type Fields = {
  title: string;
  body: string;
  status: string;
  tags: string;
  aliases: string;
  files: string;
  links: DraftLink[];
};

export type Draft = {
  /** Null for a new card. */
  base: MemoryCard | null;
  /** Makes saving a new card twice create it once. */
  seed: string;
  kind: string;
  fields: Fields;
};

const BLANK: Fields = {
  title: "",
  body: "",
  status: "active",
  tags: "",
  aliases: "",
  files: "",
  links: [],
};

export function fieldsOf(card: MemoryCard | null): Fields {
  if (!card) return BLANK;
  return {
    title: card.title,
    body: card.body,
    status: card.status || BLANK.status,
    tags: card.tags.join("，"),
    aliases: card.aliases.join("，"),
    files: card.sourceFiles.join("\n"),
    links: card.links
      .filter(({ isEditable }) => isEditable)
      .map(({ relation, id, title, kind }) => ({ relation, id, title, kind })),
  };
}

export function draftOf(base: MemoryCard | null): Draft {
  return {
    base,
    seed: crypto.randomUUID(),
    kind: base?.kind ?? "decision",
    fields: fieldsOf(base),
  };
}

const NAMES = Object.keys(BLANK) as (keyof Fields)[];

function differing(one: Fields, other: Fields): (keyof Fields)[] {
  const plain = ({ links, ...text }: Fields) => ({
    ...text,
    links: JSON.stringify(links.map(({ relation, id }) => [relation, id])),
  });
  const [a, b] = [plain(one), plain(other)];
  return NAMES.filter((name) => a[name] !== b[name]);
}

export function isChanged({ base, fields }: Draft): boolean {
  return differing(fields, fieldsOf(base)).length > 0;
}

function items(typed: string, separator: RegExp): string[] {
  return [...new Set(typed.split(separator).map((item) => item.trim()))].filter(Boolean);
}

export function toSave({ base, seed, kind, fields }: Draft): MemoryDraft {
  const changed = differing(fields, fieldsOf(base));
  // An item may itself hold a comma, so a list that was not touched is not split again.
  const words = (name: "tags" | "aliases") =>
    base && !changed.includes(name) ? base[name] : items(fields[name], /[,，、;；]/);
  const links = new Map(
    fields.links.map(({ relation, id }) => [`${relation} ${id}`, { relation, id }]),
  );
  return {
    target: base
      ? { type: "existing", id: base.id, revision: base.revision }
      : { type: "new", seed, kind },
    title: fields.title.trim(),
    body: fields.body,
    status: fields.status,
    tags: words("tags"),
    aliases: words("aliases"),
    sourceFiles: items(fields.files, /\n/),
    links: [...links.values()],
  };
}

/**
 * Moves a draft onto a newer version of its card. What the user changed stays, and the rest
 * follows the newer version. `clashes` are the fields that both changed, differently.
 */
export function rebase(
  draft: Draft,
  newer: MemoryCard,
): { draft: Draft; clashes: (keyof Fields)[] } {
  const [before, theirs] = [fieldsOf(draft.base), fieldsOf(newer)];
  const mine = differing(draft.fields, before);
  const kept = Object.fromEntries(mine.map((name) => [name, draft.fields[name]]));
  const fields = { ...theirs, ...kept };
  const overwritten = differing(fields, theirs);
  return {
    draft: { ...draft, base: newer, fields },
    clashes: differing(theirs, before).filter((name) => overwritten.includes(name)),
  };
}
