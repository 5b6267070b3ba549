import { fireEvent, render, screen } from "@testing-library/react";
import type { ReactNode } from "react";
import { describe, expect, test } from "vitest";
import { Combobox, Dialog, SecretInput, TextArea, TextInput } from ".";

type Step = (field: HTMLElement) => void;
type MakeField = (onSubmit: () => void) => ReactNode;

const start: Step = (field) => fireEvent.compositionStart(field);
const end: Step = (field) => fireEvent.compositionEnd(field);

function key(init: KeyboardEventInit): Step {
  return (field) => {
    const allowed = fireEvent.keyDown(field, init);
    // jsdom has no implicit submission, so do what a browser would.
    if (allowed && init.key === "Enter" && field instanceof HTMLInputElement) {
      field.form?.requestSubmit();
    }
  };
}

const enter = key({ key: "Enter", keyCode: 13 });
const imeEnter = key({ key: "Enter", keyCode: 229 });

/** Plays `steps` on a field inside a dialog's form, and compares what the app saw. */
function check(makeField: MakeField, steps: Step[], expected: string[]): void {
  const seen: string[] = [];
  const submit = () => seen.push("submit");
  render(
    <Dialog open title="标题" onOpenChange={() => seen.push("close")} onSubmit={submit}>
      {makeField(submit)}
    </Dialog>,
  );
  const field = screen.getByLabelText("名称");
  for (const step of steps) step(field);
  expect(seen).toEqual(expected);
}

const textArea: MakeField = (submit) => <TextArea aria-label="名称" value="" onSubmit={submit} />;

describe.each<[string, MakeField]>([
  ["TextInput in a form", () => <TextInput aria-label="名称" />],
  ["TextInput with onSubmit", (submit) => <TextInput aria-label="名称" onSubmit={submit} />],
  ["SecretInput", () => <SecretInput aria-label="名称" />],
  ["TextArea", textArea],
  ["Combobox", () => <Combobox aria-label="名称" options={[]} value="" onValueChange={() => {}} />],
])("%s", (_name, field) => {
  test("Enter submits", () => check(field, [enter], ["submit"]));

  test("the Enter that picks a candidate in Chromium does not", () =>
    check(field, [start, key({ key: "Enter", keyCode: 229, isComposing: true }), end], []));

  test("nor does WebKit's, which follows the composition", () =>
    check(field, [start, end, imeEnter], []));

  test("the Enter after that does, even with the input method's code", () =>
    check(field, [start, end, imeEnter, imeEnter], ["submit"]));

  test("so does a quick Enter after picking with the mouse", () =>
    check(field, [start, end, enter], ["submit"]));

  test("Esc closes the dialog", () => check(field, [key({ key: "Escape" })], ["close"]));

  test("the Esc that drops a candidate in Chromium does not", () =>
    check(field, [start, key({ key: "Escape", keyCode: 229, isComposing: true }), end], []));

  test("nor does WebKit's", () =>
    check(field, [start, end, key({ key: "Escape", keyCode: 229 })], []));
});

test("Shift+Enter in a TextArea does not submit", () =>
  check(textArea, [key({ key: "Enter", keyCode: 13, shiftKey: true })], []));
