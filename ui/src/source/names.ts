// Paths inside a project: "/" separates their parts, and "" is the project itself.

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The folders that must be open for `path` to be seen, outermost first. */
export function ancestorsOf(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...ancestorsOf(folder), folder] : [];
}

export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
