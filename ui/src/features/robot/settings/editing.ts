import type { RobotAgent, RobotSettings } from "../../../host";
import { excess, LONGEST, nameProblem } from "../agents";
import { changeDraft, differing, useDraft } from "../drafts";

export type Editing = {
  /** What is saved, under what has been typed. */
  values: RobotSettings;
  edits: Partial<RobotSettings>;
  problems: { name?: string; persona?: string };
  edit: (changes: Partial<RobotSettings>) => void;
};

export function useEditing({ id, settings: saved }: RobotAgent): Editing {
  const edits = useDraft(id, ({ settings }) => settings);
  const values = { ...saved, ...edits };
  return {
    values,
    edits,
    problems: {
      name: nameProblem(values.name, LONGEST.name),
      persona: excess(values.persona, LONGEST.persona),
    },
    edit: (changes) =>
      changeDraft(id, ({ settings }) => ({
        settings: differing({ ...settings, ...changes }, saved),
      })),
  };
}
