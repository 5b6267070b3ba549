import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { LoadFailed } from "./LoadFailed";
import { Loading } from "./Spinner";

type LoadedProps<Data> = { query: UseQueryResult<Data>; children: (data: Data) => ReactNode };

/** A query's result, or that it is loading or has failed. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.isError)
    return <LoadFailed error={query.error} onRetry={query.refetch} className="m-3" />;
  return query.isSuccess ? children(query.data) : <Loading />;
}
