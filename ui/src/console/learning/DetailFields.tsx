import type { ReactNode } from "react";
import { Field, type Problems, Segmented, TextArea, TextInput } from "../../design";
import type { LessonLevel } from "../contract";
import { LEVELS } from "./names";
import { LABELS, type Words } from "./words";

const LEVEL_OPTIONS = Object.entries(LEVELS).map(([value, label]) => ({
  value: value as LessonLevel,
  label,
}));

type DetailFieldsProps = {
  words: Words;
  problems: Problems<Words>;
  onChange: (change: Partial<Words>) => void;
};

/** What a project's card says. */
export function DetailFields({ words, problems, onChange }: DetailFieldsProps): ReactNode {
  return (
    <>
      <Field label={LABELS.title} error={problems.title}>
        <TextInput autoFocus value={words.title} onValueChange={(title) => onChange({ title })} />
      </Field>
      <Field label={LABELS.summary} error={problems.summary}>
        <TextArea
          maxRows={5}
          placeholder="一两句话：能做出什么，能学到什么"
          value={words.summary}
          onValueChange={(summary) => onChange({ summary })}
        />
      </Field>
      <div className="flex items-center gap-4 font-medium text-sm">
        {LABELS.level}
        <Segmented
          label={LABELS.level}
          className="flex-1"
          options={LEVEL_OPTIONS}
          value={words.level}
          onValueChange={(level) => onChange({ level })}
        />
      </div>
      <Field label={LABELS.tags} error={problems.tags}>
        <TextInput
          placeholder="用逗号隔开，例如：游戏，网页"
          value={words.tags}
          onValueChange={(tags) => onChange({ tags })}
        />
      </Field>
    </>
  );
}
