import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { TextArea } from "../../../design";
import { call } from "../../../host";
import { useConversation, useView } from "../conversation/context";
import type { Delivery } from "../conversation/store";
import { COMPOSER_ID, focusComposer } from "./focus";
import { mention } from "./insert";
import { MENTIONS_ID, MentionList, optionId } from "./MentionList";
import { usePastePictures } from "./Pictures";

/** An `@` and what follows it up to the caret, unless it is part of an e-mail address. */
const MENTION = /(?<![\w.])[@＠]([^\s@＠，。；！？]{0,80})$/;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

type InputProps = { busy: boolean; onSubmit: (delivery: Delivery) => void };

/** The composer's text field, where `@` offers the project's files. */
export function Input({ busy, onSubmit }: InputProps): ReactNode {
  const { ref, setDraft } = useConversation();
  const draft = useView((view) => view.draft);
  const field = useRef<HTMLTextAreaElement>(null);
  const onPaste = usePastePictures();
  /** Null while no file is to be offered: after Esc, until the next edit, or without the focus. */
  const [caret, setCaret] = useState<number | null>(null);
  const [choice, setChoice] = useState({ query: "", index: 0 });

  const match = caret === null ? null : MENTION.exec(draft.slice(0, caret));
  const query = match?.[1];
  const search = useQuery({
    queryKey: ["files.search", ref.projectId, query],
    queryFn: () => call("files.search", { projectId: ref.projectId, query: query ?? "" }),
    enabled: query !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const paths = (match && search.data) || [];
  const active = choice.query === query && choice.index < paths.length ? choice.index : 0;

  useEffect(() => {
    focusComposer();
    // Typing goes on from the end of a draft that was waiting.
    const end = field.current?.value.length ?? 0;
    field.current?.setSelectionRange(end, end);
  }, []);

  function pick(path: string): void {
    if (!match) return;
    const before = `${draft.slice(0, match.index)}${mention(path)} `;
    flushSync(() => {
      setDraft(before + draft.slice(match.index + match[0].length).replace(/^ /, ""));
      setCaret(null);
    });
    field.current?.setSelectionRange(before.length, before.length);
  }

  /** Says whether the list of files had a use for the key. */
  function steerList({ key, shiftKey }: KeyboardEvent): boolean {
    if (query === undefined || shiftKey) return false;
    const step = STEPS[key];
    const path = paths[active];
    const confirms = key === "Enter" || key === "Tab";
    if (key === "Escape") setCaret(null);
    // The list still answers an earlier query, so neither picking nor sending would be right.
    else if (confirms && (search.isPlaceholderData || search.isPending)) return true;
    else if (path === undefined) return false;
    else if (step) setChoice({ query, index: (active + step + paths.length) % paths.length });
    else if (confirms) pick(path);
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (steerList(event)) event.preventDefault();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      onSubmit("steer");
    }
  }

  function trackCaret({ currentTarget }: SyntheticEvent<HTMLTextAreaElement>): void {
    setCaret(currentTarget.selectionStart);
  }

  return (
    <>
      {match && (search.data || search.error) && (
        <MentionList paths={paths} active={active} error={search.error} onPick={pick} />
      )}
      <TextArea
        ref={field}
        id={COMPOSER_ID}
        aria-label="消息"
        aria-autocomplete="list"
        aria-controls={paths.length > 0 ? MENTIONS_ID : undefined}
        aria-activedescendant={paths.length > 0 ? optionId(active) : undefined}
        placeholder={
          busy ? "想到别的，可以接着说" : "说说你想做什么，@ 引用文件，Shift + Enter 换行"
        }
        bare
        maxRows={8}
        value={draft}
        onValueChange={(text) => {
          setDraft(text);
          setCaret(field.current?.selectionStart ?? null);
        }}
        onSubmit={() => onSubmit("followUp")}
        onKeyDown={onKeyDown}
        onSelect={caret === null ? undefined : trackCaret}
        onBlur={() => setCaret(null)}
        onPaste={onPaste}
        className="px-4 pt-3.5"
      />
    </>
  );
}
