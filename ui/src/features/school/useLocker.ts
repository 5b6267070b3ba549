import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Commands, call } from "../../host";

export type Locker = Commands["school.locker"]["result"];
export type Kept = Locker["projects"][number];

export const lockerQuery = {
  queryKey: ["school.locker"],
  queryFn: () => call("school.locker", null),
  // How a project stands changes with every edit, so an old answer is never shown.
  gcTime: 0,
};

export function useLocker(enabled = true): UseQueryResult<Locker> {
  return useQuery({ ...lockerQuery, enabled });
}
