// The user's workspaces, most recently updated first.

import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { toast } from "../../design";
import { call, type WorkspaceSummary } from "../../host";
import { forgetStudio } from "./state/studio";

export const LONGEST_NAME = 60;
const NAME_FROM_SENTENCE = 16;
const queryKey = ["canvas.list"];

export function useWorkspaces(): UseQueryResult<WorkspaceSummary[]> {
  return useQuery({
    queryKey,
    queryFn: () => call("canvas.list", null),
    // They may have changed on another computer.
    refetchOnWindowFocus: true,
  });
}

type Changes = {
  /** Lists a workspace that is new or has changed. */
  put: (summary: WorkspaceSummary) => void;
  /** Takes a deleted one off the list, and says so. */
  drop: (summary: WorkspaceSummary) => void;
};

export function useListChanges(): Changes {
  const queries = useQueryClient();

  function replace(id: string, next: WorkspaceSummary[]): void {
    queries.setQueryData<WorkspaceSummary[]>(queryKey, (list = []) =>
      [...next, ...list.filter((each) => each.id !== id)].sort((a, b) => b.updatedAt - a.updatedAt),
    );
    // This also discards an older answer that is still on its way.
    void queries.invalidateQueries({ queryKey });
  }

  return {
    put: ({ id, name, updatedAt }) => replace(id, [{ id, name, updatedAt }]),
    drop({ id, name }) {
      replace(id, []);
      forgetStudio(id);
      toast.success(`“${name}”已删除`);
    },
  };
}

/** A sentence's first clause that says something, short enough to type when deleting. */
export function nameFrom(sentence: string): string {
  const text = sentence
    .replace(/\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f/gu, "")
    .trim();
  const clause = /^[^\n]{6,}?(?=[，。！？；,!?;\n]|$)/u.exec(text)?.[0] ?? text;
  const name = [...clause.replace(/\s+/g, " ")].slice(0, NAME_FROM_SENTENCE).join("").trim();
  return name || "未命名设计";
}
