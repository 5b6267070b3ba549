import { useQueryClient } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { ConfirmDialog } from "../../design";

export type Question = Omit<ComponentProps<typeof ConfirmDialog>, "open" | "onOpenChange">;

/** One dialog for all of a page's questions. Whatever is confirmed, the page is read again. */
export function useConfirm(): [dialog: ReactNode, ask: (question: Question) => void] {
  const queries = useQueryClient();
  const [question, setQuestion] = useState<Question | null>(null);
  const [open, setOpen] = useState(false);
  const dialog = question && (
    <ConfirmDialog
      {...question}
      open={open}
      onOpenChange={setOpen}
      onConfirm={async () => {
        await question.onConfirm();
        await queries.invalidateQueries();
      }}
    />
  );
  return [
    dialog,
    (next) => {
      setQuestion(next);
      setOpen(true);
    },
  ];
}
