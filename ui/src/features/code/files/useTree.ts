import { useMemo, useState } from "react";
import { type FolderListing, type StreamState, useStream } from "../../../host";
import { ancestorsOf, folderOf, nameOf } from "../../../source/names";

export type Entry = FolderListing["entries"][number];

export type Tree = Pick<StreamState<unknown>, "error" | "retry"> & {
  /** Undefined until it has been listed. */
  listing: (folder: string) => FolderListing | undefined;
  entry: (path: string) => Entry | undefined;
  isOpen: (folder: string) => boolean;
  toggle: (folder: string) => void;
  /** The file in the preview. */
  selected: string | undefined;
  select: (path: string | undefined) => void;
  /** The row that Tab stops at. */
  tabStop: string | undefined;
};

const collator = new Intl.Collator("zh-CN", { numeric: true });

/** Other people's code comes last, or it would be the first thing that a beginner opens. */
function rank({ name, isFolder }: Entry): number {
  if (!isFolder) return 1;
  return name === "node_modules" ? 2 : 0;
}

/** Folders first, then by pinyin, with 2 before 10. The host knows no collation. */
export function inReadingOrder(listing: FolderListing): FolderListing {
  const entries = [...listing.entries].sort(
    (one, other) => rank(one) - rank(other) || collator.compare(one.name, other.name),
  );
  return { ...listing, entries };
}

/** The project's files, followed only as far as they are on screen. */
export function useTree(projectId: string): Tree {
  const [opened, setOpened] = useState<string[]>([]);
  const [selected, setSelected] = useState<string>();
  const isOpen = (folder: string) => opened.includes(folder);
  const inSight = (path: string) => ancestorsOf(path).every(isOpen);
  const folders = [...new Set(["", ...opened.filter(inSight), folderOf(selected ?? "")])].sort();
  const { data, error, retry } = useStream("files.watch", { projectId, folders });
  // Opening a folder starts another stream, and the tree must not blink meanwhile.
  const [latest, setLatest] = useState(data);
  if (data && data !== latest) setLatest(data);
  const listings = useMemo(() => latest?.map(inReadingOrder), [latest]);

  const listing = (folder: string) => listings?.find((each) => each.folder === folder);
  const entry = (path: string) =>
    listing(folderOf(path))?.entries.find(({ name }) => name === nameOf(path));
  const first = listing("")?.entries[0];
  return {
    error,
    retry,
    listing,
    entry,
    isOpen,
    toggle: (folder) =>
      setOpened(isOpen(folder) ? opened.filter((other) => other !== folder) : [...opened, folder]),
    selected,
    select(path) {
      setSelected(path);
      setOpened((now) => [...new Set([...now, ...ancestorsOf(path ?? "")])]);
    },
    tabStop: selected && inSight(selected) && entry(selected) ? selected : first?.name,
  };
}
