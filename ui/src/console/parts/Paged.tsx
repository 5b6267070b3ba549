import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loading, MorePages } from "../../design";
import type { Cursor } from "../client";
import type { Page } from "../contract";

type PagedProps<Item> = {
  queryKey: unknown[];
  load: (cursor: Cursor) => Promise<Page<Item>>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
};

/** A list that the server gives a page at a time. */
export function Paged<Item>({ queryKey, load, empty, children }: PagedProps<Item>): ReactNode {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => load(pageParam),
    initialPageParam: null as Cursor,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const items = query.data?.pages.flatMap((page) => page.items);
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className="flex flex-col gap-3 transition-opacity aria-busy:opacity-60 aria-busy:delay-300"
    >
      {query.isPending && <Loading />}
      {items &&
        (items.length > 0 ? (
          children(items)
        ) : (
          <div className="rounded-xl border py-10">{empty}</div>
        ))}
      <MorePages query={query} />
    </div>
  );
}
