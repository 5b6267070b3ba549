import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatSize, Rows, Section } from "../../../../design";
import type { DataProject, DataQuota } from "../../../../host";
import { Removal } from "../Removal";
import { Documents } from "./Documents";

type CollectionProps = {
  project: DataProject;
  collection: DataProject["collections"][number];
  onClear: () => Promise<void>;
};

function Collection({ project, collection, onClear }: CollectionProps): ReactNode {
  const { name, description, documents, bytes } = collection;
  const [open, setOpen] = useState(false);
  return (
    <li aria-label={name}>
      <div className="flex items-center gap-2 pr-2">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-11 min-w-0 flex-1 items-center gap-2 rounded-xl px-3 text-left text-sm -outline-offset-2"
        >
          <ChevronRight
            className={clsx("text-ink-muted transition-transform", open && "rotate-90")}
          />
          <span className="font-mono">{name}</span>
          <span className="flex-1 truncate text-ink-muted">{description}</span>
          <span className="shrink-0 text-ink-muted tabular-nums">
            {documents} 条 · {formatSize(bytes)}
          </span>
        </button>
        {documents > 0 && (
          <Removal
            label="清空"
            title={`清空 ${name}？`}
            description={`“${project.name}”在这个集合里的 ${documents} 条记录会被永久删除，不能恢复。集合会留下，网页可以接着往里存。`}
            onConfirm={onClear}
          />
        )}
      </div>
      {open && <Documents projectKey={project.key} collection={name} />}
    </li>
  );
}

type ProjectDataProps = {
  project: DataProject;
  isCurrent: boolean;
  quota: DataQuota;
  /** Null stands for everything. */
  onClear: (collection: string | null) => Promise<void>;
};

export function ProjectData({ project, isCurrent, quota, onClear }: ProjectDataProps): ReactNode {
  const { name, collections } = project;
  const total = (field: "documents" | "bytes") =>
    collections.reduce((sum, collection) => sum + collection[field], 0);
  const used = [
    `集合 ${collections.length} / ${quota.collections}`,
    `记录 ${total("documents")} / ${quota.documents}`,
    `空间 ${formatSize(total("bytes"))} / ${formatSize(quota.projectBytes)}`,
  ];
  const removal = (
    <Removal
      label="删除全部数据"
      title={`删除“${name}”的全部数据？`}
      description={`${collections.length} 个集合和其中的 ${total("documents")} 条记录会被永久删除，不能恢复。网页要再存数据，得请智能体重新创建集合。项目的文件不受影响。`}
      onConfirm={() => onClear(null)}
    />
  );
  return (
    <Section
      title={isCurrent ? `${name}（当前项目）` : name}
      description={used.join(" · ")}
      action={removal}
    >
      <Rows>
        {collections.map((collection) => (
          <Collection
            key={collection.name}
            project={project}
            collection={collection}
            onClear={() => onClear(collection.name)}
          />
        ))}
      </Rows>
    </Section>
  );
}
