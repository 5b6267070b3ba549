import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { TextInput } from "./TextInput";
import { toast } from "./Toast";

type RenameFieldProps = {
  label: string;
  title: string;
  maxLength: number;
  onRename: (title: string) => Promise<unknown>;
  onDone: () => void;
  className?: string;
};

/** Enter or leaving the field saves, and Esc cancels. A refusal keeps what was typed. */
export function RenameField({
  label,
  title,
  maxLength,
  onRename,
  onDone,
  className,
}: RenameFieldProps): ReactNode {
  const [text, setText] = useState(title);
  // Chromium blurs a field as it is removed, which must not save after all.
  const ended = useRef(false);
  const rename = useMutation({
    mutationFn: (next: string) => onRename(next),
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
      aria-label={label}
      size="sm"
      maxLength={maxLength}
      value={text}
      onValueChange={setText}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onSubmit={save}
      onBlur={save}
      onKeyDown={({ key }) => key === "Escape" && end()}
      className={className}
    />
  );
}
