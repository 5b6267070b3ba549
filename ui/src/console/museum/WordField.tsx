import type { ReactNode } from "react";
import { Combobox, Field, TextInput } from "../../design";
import { FIELDS, type Words } from "./fields";

const LICENCES = ["仅限本校教学使用", "CC BY 4.0", "CC BY-NC 4.0", "CC0 1.0"];

type WordFieldProps = {
  name: keyof Words;
  value: string;
  onValueChange: (value: string) => void;
  suggestions?: string[];
  hint?: string;
  error?: string;
};

/** One of an exhibit's single-line fields. */
export function WordField({ name, suggestions, hint, error, ...input }: WordFieldProps): ReactNode {
  const { label, example } = FIELDS[name];
  const options = name === "licence" ? LICENCES : suggestions;
  return (
    <Field label={label} hint={hint} error={error}>
      {options ? (
        <Combobox options={options} placeholder="选择或输入" {...input} />
      ) : (
        <TextInput autoFocus={name === "title"} placeholder={example} {...input} />
      )}
    </Field>
  );
}
