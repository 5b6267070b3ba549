import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../design";
import type { SourceEntry } from "../host/bindings";
import { FileIcon } from "../source/FileIcon";

const badges = {
  added: <Badge tone="success">新增</Badge>,
  modified: <Badge tone="brand">修改</Badge>,
  removed: <Badge tone="warning">删除</Badge>,
};

const rowStyle =
  "flex h-7 w-full cursor-default items-center gap-1.5 rounded-md px-1 text-left text-sm -outline-offset-2 hover:bg-hover";

type SourceTreeProps = {
  files: SourceEntry[];
  selected: SourceEntry | undefined;
  onSelect: (path: string) => void;
  /** Off for a first version, where every file is new. */
  marked: boolean;
  /** What the paths of all `files` begin with. */
  prefix?: string;
};

export function SourceTree({ files, prefix = "", ...shared }: SourceTreeProps): ReactNode {
  const folders = new Map<string, SourceEntry[]>();
  const here: SourceEntry[] = [];
  for (const file of files) {
    const end = file.path.indexOf("/", prefix.length);
    const name = file.path.slice(prefix.length, end);
    if (end < 0) here.push(file);
    else if (!folders.get(name)?.push(file)) folders.set(name, [file]);
  }
  return (
    <ul>
      {[...folders].map(([name, inside]) => (
        <li key={`${name}/`}>
          <details open>
            <summary
              title={name}
              className={`${rowStyle} list-none [&::-webkit-details-marker]:hidden`}
            >
              <ChevronRight className="size-3.5 text-ink-faint [[open]>summary>&]:rotate-90" />
              <FileIcon name={name} isFolder />
              <span className="truncate">{name}</span>
            </summary>
            <div className="pl-3">
              <SourceTree {...shared} files={inside} prefix={`${prefix}${name}/`} />
            </div>
          </details>
        </li>
      ))}
      {here.map((file) => (
        <li key={file.path}>
          <button
            type="button"
            title={file.path}
            aria-current={file === shared.selected}
            onClick={() => shared.onSelect(file.path)}
            className={`${rowStyle} pl-6 aria-[current=true]:bg-selected`}
          >
            <FileIcon name={file.path} />
            <span className="flex-1 truncate">{file.path.slice(prefix.length)}</span>
            {shared.marked && file.change && badges[file.change]}
          </button>
        </li>
      ))}
    </ul>
  );
}
