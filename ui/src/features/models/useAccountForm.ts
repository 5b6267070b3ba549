import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { focusInvalid } from "../../design";
import { type Commands, call, type ModelAccount, type Preset } from "../../host";
import {
  chosenModels,
  type Draft,
  findProblems,
  type Goal,
  toAccountDraft,
  toConnection,
} from "./draft";

export type AccountFormOptions = {
  preset: Preset;
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
  onSaved: (account: ModelAccount) => void;
};

function useCommand<Name extends keyof Commands>(name: Name) {
  return useMutation({ mutationFn: (params: Commands[Name]["params"]) => call(name, params) });
}

/** The form's three requests, of which only the latest has its outcome on show. */
export function useAccountForm({ preset, draft, onChange, onSaved }: AccountFormOptions) {
  const [goal, setGoal] = useState<Goal | null>(null);
  const [listed, setListed] = useState<string[] | null>(null);
  const testing = useCommand("models.test");
  const listing = useCommand("models.list");
  const saving = useCommand("models.save");

  /** An answer that is still on its way is ignored from here on. */
  function forgetOutcomes(): void {
    testing.reset();
    listing.reset();
    saving.reset();
  }

  function attempt(next: Goal, request: () => void): void {
    if (saving.isPending) return;
    forgetOutcomes();
    if (Object.keys(findProblems(draft, preset, next)).length > 0) {
      focusInvalid(() => setGoal(next));
    } else {
      setGoal(null);
      request();
    }
  }

  return {
    problems: goal ? findProblems(draft, preset, goal) : {},
    /** What the service said it offers, once asked. */
    listed,
    testing,
    listing,
    saving,

    changeConnection(change: Partial<Draft>): void {
      if (!saving.isPending) forgetOutcomes();
      if ("baseUrl" in change) setListed(null);
      onChange(change);
    },
    test(): void {
      const params = {
        connection: toConnection(draft),
        modelId: chosenModels(draft)[0]?.id ?? null,
      };
      attempt("connect", () =>
        testing.mutate(params, { onSuccess: ({ baseUrl }) => onChange({ baseUrl }) }),
      );
    },
    list(): void {
      attempt("connect", () =>
        listing.mutate(toConnection(draft), {
          onSuccess({ baseUrl, models }) {
            onChange({ baseUrl });
            setListed(models);
          },
        }),
      );
    },
    save(): void {
      attempt("save", () =>
        saving.mutate(toAccountDraft(draft), { onSuccess: (account) => onSaved(account) }),
      );
    },
  };
}

export type AccountFormState = ReturnType<typeof useAccountForm>;
