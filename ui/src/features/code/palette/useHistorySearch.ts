import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call, type HostError, type SearchHit } from "../../../host";

const PAUSE_MS = 120;

type HistorySearch = {
  hits: SearchHit[];
  pending: boolean;
  error: HostError | null;
  retry: () => void;
};

/** Searches once typing pauses. Hits for earlier words are never offered, as Enter would open one. */
export function useHistorySearch(query: string): HistorySearch {
  const [settled, setSettled] = useState(query);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(query), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [query]);

  const { data, error, isPending, refetch } = useQuery({
    queryKey: ["conversations.search", query],
    queryFn: () => call("conversations.search", { query }),
    enabled: query !== "" && query === settled,
    gcTime: 0,
  });
  return { hits: data ?? [], pending: query !== "" && isPending, error, retry: refetch };
}
