import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { LoadFailed } from "./LoadFailed";

type MorePagesProps = { query: UseInfiniteQueryResult; className?: string };

/** The foot of a list that grows on request: the button for its next page, or what went wrong. */
export function MorePages({ query, className }: MorePagesProps): ReactNode {
  if (query.error) {
    const retry = query.isFetchNextPageError ? query.fetchNextPage : query.refetch;
    return <LoadFailed error={query.error} onRetry={retry} className={className} />;
  }
  if (!query.hasNextPage) return null;
  return (
    <Button
      variant="ghost"
      className={clsx("self-center", className)}
      loading={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      显示更多
    </Button>
  );
}
