// Links within a README, such as [步骤](#动手做), as GitHub resolves them.

export function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

function slug(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** The heading or footnote that `#name` means. Headings get no ids, which could clash with ours. */
export function anchored(root: Element, hash: string): HTMLElement | undefined {
  const name = decoded(hash.slice(1)).toLowerCase();
  const seen = new Map<string, number>();
  for (const heading of root.querySelectorAll<HTMLElement>("h1, h2, h3, h4, h5, h6")) {
    const base = slug(heading.textContent);
    const earlier = seen.get(base) ?? 0;
    seen.set(base, earlier + 1);
    if (name === (earlier ? `${base}-${earlier}` : base)) return heading;
  }
  return [...root.querySelectorAll<HTMLElement>("[id]")].find(
    ({ id }) => decoded(id).toLowerCase() === name,
  );
}
