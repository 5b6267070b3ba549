/** A null `before` is the end. */
export type Move = { id: string; before: string | null };

type Item = { id: string };

/** The list as the server will have it. A move that names a missing item changes nothing. */
export function moved<Each extends Item>(items: Each[], { id, before }: Move): Each[] {
  const item = items.find((each) => each.id === id);
  const rest = items.filter((each) => each !== item);
  const at = before === null ? rest.length : rest.findIndex((each) => each.id === before);
  return item && at >= 0 ? rest.toSpliced(at, 0, item) : items;
}

/** What brings an item to the place `to`, counted from 0. Null if it is there, or that is no place. */
export function moveTo(items: Item[], id: string, to: number): Move | null {
  if (!items[to] || items[to].id === id) return null;
  return { id, before: items.filter((each) => each.id !== id)[to]?.id ?? null };
}
