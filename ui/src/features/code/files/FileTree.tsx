import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { ContextMenu, toast } from "../../../design";
import { useFileDrop } from "../../../host";
import { FileIcon } from "../../../source/FileIcon";
import { ancestorsOf, childOf, nameOf } from "../../../source/names";
import { ActionItems } from "../action";
import { fileActions, type Place } from "./actions";
import type { Tree } from "./useTree";

export const dropStyle = "bg-brand-soft ring-2 ring-brand-mid ring-inset";

type FileTreeProps = {
  place: Place;
  tree: Tree;
  onImport: (files: File[], folder: string) => void;
};
type NodeProps = FileTreeProps & { path: string };

function indent(depth: number): { paddingLeft: string } {
  return { paddingLeft: `${0.25 + depth}rem` };
}

/** The rows are in reading order, so the keys of a tree need only their levels. */
function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const row = event.currentTarget;
  const rows = [
    ...(row.closest("[role=tree]")?.querySelectorAll<HTMLElement>("[role=treeitem]") ?? []),
  ];
  const index = rows.indexOf(row);
  const level = (each: Element) => Number(each.getAttribute("aria-level"));
  const expanded = row.getAttribute("aria-expanded");
  const move = {
    ArrowDown: () => rows[index + 1]?.focus(),
    ArrowUp: () => rows[index - 1]?.focus(),
    Home: () => rows[0]?.focus(),
    End: () => rows.at(-1)?.focus(),
    ArrowRight: () => (expanded === "false" ? row.click() : expanded && rows[index + 1]?.focus()),
    ArrowLeft: () =>
      expanded === "true"
        ? row.click()
        : rows
            .slice(0, index)
            .findLast((each) => level(each) < level(row))
            ?.focus(),
  }[event.key];
  if (!move) return;
  event.preventDefault();
  move();
}

function Row({ place, tree, path, isFolder }: NodeProps & { isFolder?: boolean }): ReactNode {
  const name = nameOf(path);
  const depth = ancestorsOf(path).length;
  const open = isFolder && tree.isOpen(path);
  const row = (
    <button
      type="button"
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={open}
      aria-selected={path === tree.selected}
      tabIndex={path === tree.tabStop ? 0 : -1}
      title={name}
      onClick={() => (isFolder ? tree.toggle(path) : tree.select(path))}
      onKeyDown={onKeyDown}
      style={indent(depth)}
      className="flex h-7 w-full items-center gap-1.5 rounded-md pr-2 text-left text-sm -outline-offset-2 hover:bg-ink/5 aria-selected:bg-selected"
    >
      <ChevronRight
        className={clsx("size-3.5 text-ink-faint", open && "rotate-90", !isFolder && "invisible")}
      />
      <FileIcon name={name} isFolder={isFolder} />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <ContextMenu trigger={row}>
      <ActionItems actions={fileActions(place, path)} />
    </ContextMenu>
  );
}

function Folder(props: NodeProps): ReactNode {
  const { tree, path, onImport } = props;
  const area = useRef<HTMLDivElement>(null);
  const isOver = useFileDrop(area, (files) => onImport(files, path), toast.error);
  return (
    <div ref={area} className={clsx("rounded-md", isOver && dropStyle)}>
      <Row {...props} isFolder />
      {tree.isOpen(path) && <Content {...props} />}
    </div>
  );
}

function Content({ path: folder, ...shared }: NodeProps): ReactNode {
  const listing = shared.tree.listing(folder);
  if (!listing) return null;
  const { entries, truncated } = listing;
  const note = truncated
    ? `文件太多，只列出了前 ${entries.length} 个`
    : entries.length === 0 && "空文件夹";
  return (
    <>
      {entries.map(({ name, isFolder }) => {
        const Node = isFolder ? Folder : Row;
        return <Node key={name} {...shared} path={childOf(folder, name)} />;
      })}
      {note && (
        <p
          style={indent(ancestorsOf(childOf(folder, note)).length)}
          className="ml-5 py-1 text-ink-muted text-xs"
        >
          {note}
        </p>
      )}
    </>
  );
}

export function FileTree(props: FileTreeProps): ReactNode {
  return (
    <div role="tree" aria-label="项目文件" className="px-2 pb-2">
      <Content {...props} path="" />
    </div>
  );
}
