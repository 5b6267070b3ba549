export type OutlineRow = { path: string; name: string; depth: number; isFolder: boolean };

/** The rows of the tree that holds these files, each folder just before its content. */
export function outline(files: string[]): OutlineRow[] {
  const rows = new Map<string, OutlineRow>();
  for (const parts of files.toSorted().map((file) => file.split("/"))) {
    for (const [depth, name] of parts.entries()) {
      const path = parts.slice(0, depth + 1).join("/");
      rows.set(path, { path, name, depth, isFolder: depth < parts.length - 1 });
    }
  }
  return [...rows.values()];
}
