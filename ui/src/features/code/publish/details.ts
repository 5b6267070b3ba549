// What was typed for a first submission. It outlasts the dialog and the page, since the build may
// fail and the user go off to mend it.

import { create } from "zustand";
import type { Problems } from "../../../design";
import type { Project } from "../../../host";
import { onSignOut } from "../../account";

export type Details = { title: string; summary: string; cover: Blob | undefined };

const LONGEST_TITLE = 40;
const LONGEST_SUMMARY = 500;

const useTyped = create<Record<string, Partial<Details>>>(() => ({}));
onSignOut(() => useTyped.setState({}, true));

export function useDetails({ id, name }: Project): [Details, (change: Partial<Details>) => void] {
  const typed = useTyped((all) => all[id]);
  return [
    { title: name, summary: "", cover: undefined, ...typed },
    (change) => useTyped.setState((all) => ({ [id]: { ...all[id], ...change } })),
  ];
}

function textProblem(text: string, longest: number, ifEmpty: string): string | undefined {
  const { length } = [...text.trim()];
  if (length === 0) return ifEmpty;
  return length > longest ? `最多 ${longest} 个字，请删掉 ${length - longest} 个。` : undefined;
}

export function problemsOf({ title, summary, cover }: Details): Problems<Details> {
  return {
    title: textProblem(title, LONGEST_TITLE, "请给作品起个名字。"),
    summary: textProblem(summary, LONGEST_SUMMARY, "请用一两句话介绍它。"),
    cover: cover ? undefined : "请选一张封面。",
  };
}
