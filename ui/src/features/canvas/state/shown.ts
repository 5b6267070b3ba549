// What follows from a workspace's state.

import type {
  DesignEdit,
  DesignFieldState,
  DesignForm,
  DesignRun,
  GenerationTask,
  Quote,
} from "../../../host";
import { fieldsOf, stateOf } from "../fields";
import type { QueuedEdit, StudioState } from "./state";

function expected(state: DesignFieldState, edit: DesignEdit): DesignFieldState {
  const decision = state.decision === "locked" ? "locked" : "confirmed";
  const { suggestion } = state;
  switch (edit.type) {
    case "set":
      return { ...state, value: edit.value, source: "user", decision, suggestion: null };
    case "accept":
      if (!suggestion) return state;
      return {
        ...state,
        value: suggestion.value,
        source: suggestion.source,
        decision,
        suggestion: null,
      };
    case "reject":
      return { ...state, suggestion: null };
    case "lock":
      return { ...state, decision: "locked" };
    case "unlock":
      return { ...state, decision: state.source === "default" ? "open" : "confirmed" };
    case "restore":
      return state;
  }
}

/** The form with the edits that are on their way, so that no control jumps back meanwhile. */
export function withQueued(form: DesignForm, queue: QueuedEdit[]): DesignForm {
  const fields = { ...form.fields };
  for (const edit of queue.flatMap(({ edits }) => edits)) {
    if ("field" in edit) fields[edit.field] = expected(stateOf({ fields }, edit.field), edit);
  }
  return { ...form, fields };
}

/** Whether the form now asks, or is about to ask, for something other than what was quoted. */
export function isOutdated(
  { workspace, queue, typed, uploading }: StudioState,
  quote: Quote,
): boolean {
  if (!workspace) return false;
  const { form } = workspace;
  const coming = withQueued(form, queue);
  return (
    uploading !== null ||
    fieldsOf(quote.medium).some(
      (field) =>
        stateOf(form, field).changedIn > quote.formVersion ||
        stateOf(coming, field).value !== stateOf(form, field).value ||
        typed[field] !== undefined,
    )
  );
}

/** Whether quitting now would lose part of the form. Closing the window leaves no field. */
export function isUnsaved({ stalled, typed }: StudioState): boolean {
  return stalled !== null || Object.keys(typed).length > 0;
}

export function runningRun({ workspace }: StudioState): DesignRun | undefined {
  return workspace?.runs.findLast(({ status }) => status === "running");
}

export function isOpen({ status }: GenerationTask): boolean {
  return ["queued", "generating", "saving", "cancelling"].includes(status);
}
