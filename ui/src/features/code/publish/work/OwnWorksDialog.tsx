import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Dialog, formatSize, Loaded, Rows, RowText } from "../../../../design";
import { call } from "../../../../host";
import { Cover } from "./Cover";
import { DeleteWork } from "./DeleteWork";
import { standingOf } from "./standing";

/** Reaches the works whose projects are on another computer, or gone. */
export function OwnWorksDialog({ onClose }: { onClose: () => void }): ReactNode {
  const query = useQuery({
    queryKey: ["publish.works"],
    queryFn: () => call("publish.works", null),
    gcTime: 0,
  });
  return (
    <Dialog
      open
      size="md"
      onOpenChange={onClose}
      title="我提交过的作品"
      description="删除不再需要的作品，可以腾出空间。"
    >
      <Loaded query={query}>
        {(works) =>
          works.length === 0 ? (
            <p className="py-6 text-center text-ink-muted">现在一个作品也没有。</p>
          ) : (
            <Rows>
              {works.map((work) => {
                const bytes = work.versions.reduce((sum, version) => sum + version.bytes, 0);
                return (
                  <li key={work.id} className="flex items-center gap-3 p-3">
                    <Cover workId={work.id} className="w-20" />
                    <RowText
                      label={work.title}
                      description={`${standingOf(work).label} · ${formatSize(bytes)}`}
                    />
                    <DeleteWork work={work} onDeleted={query.refetch} />
                  </li>
                );
              })}
            </Rows>
          )
        }
      </Loaded>
    </Dialog>
  );
}
