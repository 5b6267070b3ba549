import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call, type ModelAccount, type Preset, type StreamState, useStream } from "../../host";

export function useModelAccounts(): StreamState<ModelAccount[]> {
  return useStream("models.accounts", null);
}

export function usePresets(): UseQueryResult<Preset[]> {
  return useQuery({
    queryKey: ["models.presets"],
    queryFn: () => call("models.presets", null),
    staleTime: Number.POSITIVE_INFINITY,
  });
}
