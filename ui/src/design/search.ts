/** NFKC turns the full-width letters and spaces of a Chinese keyboard into ordinary ones. */
function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Whether `text` contains every space-separated part of what was typed in a search box. */
export function matchesSearch(text: string, query: string): boolean {
  const folded = fold(text);
  return fold(query)
    .split(/\s+/)
    .every((part) => folded.includes(part));
}
