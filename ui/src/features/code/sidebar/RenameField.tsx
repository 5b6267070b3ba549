import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { TextInput, toast } from "../../../design";
import { type ConversationRef, call } from "../../../host";

type RenameFieldProps = { at: ConversationRef; title: string; onDone: () => void };

/** Enter or leaving the field saves, and Esc cancels. A refusal keeps what was typed. */
export function RenameField({ at, title, onDone }: RenameFieldProps): ReactNode {
  const [text, setText] = useState(title);
  // Chromium blurs a field as it is removed, which must not save after all.
  const ended = useRef(false);
  const rename = useMutation({
    mutationFn: (next: string) => call("conversations.rename", { ...at, title: next }),
    onSuccess: end,
    onError: toast.error,
  });

  function end(): void {
    ended.current = true;
    onDone();
  }

  function save(): void {
    if (ended.current || rename.isPending) return;
    const next = text.trim();
    if (next && next !== title) rename.mutate(next);
    else end();
  }

  return (
    <TextInput
      autoFocus
      aria-label="对话名称"
      size="sm"
      maxLength={80}
      value={text}
      onValueChange={setText}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onSubmit={save}
      onBlur={save}
      onKeyDown={({ key }) => key === "Escape" && end()}
      className="h-8 shrink-0 pr-1 pl-6.25"
    />
  );
}
