import type {
  DesignField,
  DesignFieldState,
  DesignForm,
  DesignRun,
  DesignValue,
  FreshQuote,
  GenerationTask,
  Workspace,
} from "../../host";

export const noEffects = { changed: [], suggested: [], stale: [], locked: [] };

/** The given values are those that changed in this version. */
export function formAt(
  version: number,
  values: Partial<Record<DesignField, DesignValue>> = {},
): DesignForm {
  const all = { medium: "image", aspect: "1:1", count: 1, duration: 5, ...values };
  const fields = Object.entries(all).map(([field, value]): [string, DesignFieldState] => [
    field,
    {
      value,
      source: "default",
      decision: "open",
      suggestion: null,
      changedIn: field in values ? version : 0,
      suggestedIn: 0,
    },
  ]);
  return { version, fields: Object.fromEntries(fields) };
}

export function workspaceWith(changes: Partial<Workspace> = {}): Workspace {
  return {
    id: "w",
    name: "海报",
    updatedAt: 1,
    cursor: 1,
    form: formAt(1),
    runs: [],
    tasks: [],
    assets: [],
    ...changes,
  };
}

export function runOf(id: string, said: string): DesignRun {
  return {
    id,
    at: 1,
    status: "running",
    said,
    reply: "",
    question: null,
    effects: noEffects,
    problem: null,
  };
}

export const quote: FreshQuote = {
  id: "q",
  formVersion: 1,
  medium: "image",
  aspect: "1:1",
  count: 4,
  format: "PNG",
  durationSeconds: null,
  warnings: [],
  points: 80,
  expiresAt: 600,
  validSeconds: 600,
};

export const task: GenerationTask = {
  id: "q",
  at: 1,
  quote,
  status: "queued",
  assetIds: [],
  points: 0,
  problem: null,
};
