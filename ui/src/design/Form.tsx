import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { focusInvalid } from "./focus";

type FormProps = { onSubmit: () => void; className?: string; children: ReactNode };

/** A column of fields. The browser does not validate it, since it would speak the system's language. */
export function Form({ onSubmit, className, children }: FormProps): ReactNode {
  return (
    <form
      noValidate
      className={clsx("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

export type Problems<Values> = Partial<Record<keyof Values, string>>;

export type Fields<Values> = {
  values: Values;
  /** Empty until the first attempt to submit. */
  problems: Problems<Values>;
  bind: (name: keyof Values) => { value: string; onValueChange: (value: string) => void };
  /** Whether the form may be submitted. If not, shows why and moves to the first problem. */
  check: () => boolean;
  /** Returns to the initial values. */
  reset: () => void;
};

/** What is typed into a form. A field that has not been touched follows `initial`. */
export function useFields<Values extends Record<string, string>>(
  initial: Values,
  findProblems: (values: Values) => Problems<Values>,
): Fields<Values> {
  const [typed, setTyped] = useState<Partial<Values>>({});
  const [checked, setChecked] = useState(false);
  const values: Values = { ...initial, ...typed };
  const problems = findProblems(values);
  return {
    values,
    problems: checked ? problems : {},
    bind: (name) => ({
      value: values[name] ?? "",
      onValueChange: (value) => setTyped((before) => ({ ...before, [name]: value })),
    }),
    check() {
      const sound = Object.values(problems).every((problem) => problem === undefined);
      if (!sound) focusInvalid(() => setChecked(true));
      return sound;
    },
    reset() {
      setTyped({});
      setChecked(false);
    },
  };
}
