import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatWhen, Loading, MorePages } from "../../../../design";
import { call } from "../../../../host";
import { ToolText } from "../../timeline/ToolText";

/** The longest value that reads well on one line. */
const ONE_LINE = 80;

function printed(value: unknown): string {
  const compact = JSON.stringify(value);
  return compact.length <= ONE_LINE ? compact : JSON.stringify(value, null, 2);
}

type DocumentsProps = { projectKey: string; collection: string };

/** A collection's documents, newest first. */
export function Documents({ projectKey: key, collection }: DocumentsProps): ReactNode {
  const query = useInfiniteQuery({
    queryKey: ["data", "documents", key, collection],
    queryFn: ({ pageParam: cursor }) => call("data.documents", { key, collection, cursor }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    gcTime: 0,
  });
  const documents = query.data?.pages.flatMap((page) => page.items);
  return (
    <div className="flex flex-col border-t bg-surface">
      {query.isPending && <Loading />}
      {documents?.length === 0 && (
        <p className="p-4 text-center text-ink-muted text-sm">这个集合里还没有记录。</p>
      )}
      <ul aria-label="记录" className="divide-y">
        {documents?.map(({ id, value, updatedAt }) => (
          <li key={id} className="pl-6">
            <div className="-mb-1.5 flex items-baseline gap-4 px-3 pt-2">
              <span className="wrap-anywhere flex-1 font-medium text-sm">{id}</span>
              <span className="text-ink-muted text-xs">{formatWhen(updatedAt * 1000)}</span>
            </div>
            <ToolText text={printed(value)} className="max-h-40" />
          </li>
        ))}
      </ul>
      <MorePages query={query} className="m-2" />
    </div>
  );
}
