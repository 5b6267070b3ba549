import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type AppInfo, call, type Module, type User } from "../../host";

export function useAppInfo(): UseQueryResult<AppInfo> {
  return useQuery({
    queryKey: ["app.info"],
    queryFn: () => call("app.info", null),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

export type Closure = "notIncluded" | "switchedOff";

/** Why a module cannot be entered. Being signed out is no reason: that leads to the login. */
export function closedBecause(module: Module, info: AppInfo, user: User | null): Closure | null {
  if (!info.modules.includes(module)) return "notIncluded";
  if (user && !user.modules[module]) return "switchedOff";
  return null;
}
