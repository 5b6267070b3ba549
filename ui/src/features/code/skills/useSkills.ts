import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call, type Skill } from "../../../host";

export function useSkills(): UseQueryResult<Skill[]> {
  return useQuery({ queryKey: ["skills.list"], queryFn: () => call("skills.list", null) });
}
