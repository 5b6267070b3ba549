import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type AppInfo, call, type Module, type User } from "../../host";

export function useAppInfo(): UseQueryResult<AppInfo> {
  return useQuery({
    queryKey: ["app.info"],
    queryFn: () => call("app.info", null),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Being signed out closes nothing: that leads to the login. */
export function isClosed(module: Module, user: User | null): boolean {
  return user !== null && !user.modules[module];
}
