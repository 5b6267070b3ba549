import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Balance, call } from "../../host";

/** Asks again each time that `enabled` turns true. */
export function useBalance(enabled = true): UseQueryResult<Balance> {
  return useQuery({
    queryKey: ["services.balance"],
    queryFn: () => call("services.balance", null),
    // A teacher may have changed the allowance meanwhile.
    refetchOnWindowFocus: true,
    enabled,
  });
}
