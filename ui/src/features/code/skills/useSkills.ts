import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call, type Skill } from "../../../host";

/** A description says what the skill does, and then tells the model at length when to use it. */
function withFirstSentence(skills: Skill[]): Skill[] {
  return skills.map((skill) => ({
    ...skill,
    description: skill.description.replace(/。.*/s, "。"),
  }));
}

export function useSkills(): UseQueryResult<Skill[]> {
  return useQuery({
    queryKey: ["skills.list"],
    queryFn: () => call("skills.list", null),
    select: withFirstSentence,
  });
}
