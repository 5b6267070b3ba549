// The fields that are written: prose, and lists of a few words.

import { X } from "lucide-react";
import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import { TextArea, type TextAreaProps } from "../../../design";
import type { DesignField, DesignValue } from "../../../host";
import { itemsOf, LONGEST_ITEM, LONGEST_TEXT, MOST_ITEMS, titleOf } from "../fields";
import { useStudio, useView } from "../state/context";

const boxStyle =
  "rounded-lg border border-transparent px-2 py-1.75 transition-colors hover:bg-canvas has-[textarea:focus]:border-brand-mid has-[textarea:focus]:bg-canvas";

type WritingProps = { field: DesignField; value: DesignValue | null; hint: string };

/** What is typed hides `settled` until Enter or leaving commits it, or Esc drops it. */
function useTyping(field: DesignField, settled: string): TextAreaProps {
  const { type, commit, revert } = useStudio();
  const typed = useView((view) => view.typed[field]?.text);
  return {
    "aria-label": titleOf(field),
    bare: true,
    minRows: 1,
    value: typed ?? settled,
    onValueChange: (text) => type(field, text),
    onSubmit: () => commit(field),
    onBlur: () => commit(field),
    onKeyDown: ({ key }: KeyboardEvent) => key === "Escape" && revert(field),
  };
}

export function Prose({ field, value, hint }: WritingProps): ReactNode {
  const typing = useTyping(field, typeof value === "string" ? value : "");
  const excess = [...typing.value.trim()].length - LONGEST_TEXT;
  return (
    <>
      <TextArea {...typing} placeholder={hint} maxRows={14} className={boxStyle} />
      {excess > 0 && (
        <p role="alert" className="px-2 text-danger text-xs">
          最多 {LONGEST_TEXT} 个字，请删掉 {excess} 个
        </p>
      )}
    </>
  );
}

export function Chips({ field, value, hint }: WritingProps): ReactNode {
  const { edit } = useStudio();
  const typing = useTyping(field, "");
  const items = itemsOf(value);
  const full = items.length >= MOST_ITEMS;

  function remove(item: string, { currentTarget }: MouseEvent): void {
    // The button is about to go, so the keyboard's place moves to the list's own field.
    currentTarget.closest("[data-field]")?.querySelector("textarea")?.focus();
    void edit([{ type: "set", field, value: items.filter((each) => each !== item) }]);
  }

  return (
    <div className={`${boxStyle} flex flex-wrap items-center gap-1`}>
      {items.map((item) => (
        <span
          key={item}
          className="wrap-anywhere flex max-w-full items-center gap-0.5 rounded-md bg-selected pr-0.5 pl-1.5"
        >
          {item}
          <button
            type="button"
            aria-label={`去掉 ${item}`}
            onClick={(event) => remove(item, event)}
            className="grid size-4.5 shrink-0 place-items-center rounded-sm text-ink-muted hover:bg-ink/10"
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      <TextArea
        {...typing}
        readOnly={full && typing.value === ""}
        title={`按 Enter 添加，最多 ${MOST_ITEMS} 项，每项 ${LONGEST_ITEM} 个字`}
        placeholder={items.length === 0 ? hint : full ? "已满" : "添加"}
        maxRows={4}
        className="grow basis-12"
      />
    </div>
  );
}
