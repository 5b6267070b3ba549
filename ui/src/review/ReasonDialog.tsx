import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field, FormDialog, TextArea, useFields } from "../design";

const LONGEST_REASON = 500;

type ReasonDialogProps = {
  title: string;
  description: string;
  label: string;
  submitLabel: string;
  /** The dialog closes on success, and shows a failure beside what was typed. */
  onSubmit: (reason: string) => Promise<unknown>;
  onClose: () => void;
};

/** Asks a reviewer for words that the author will read. */
export function ReasonDialog({ label, onSubmit, ...dialog }: ReasonDialogProps): ReactNode {
  const fields = useFields({ reason: "" }, ({ reason }) => {
    const length = [...reason.trim()].length;
    if (length === 0) return { reason: "请写下原因，作者才知道要改什么。" };
    return length > LONGEST_REASON
      ? { reason: `最多 ${LONGEST_REASON} 个字，请删去 ${length - LONGEST_REASON} 个。` }
      : {};
  });
  const request = useMutation({ mutationFn: (reason: string) => onSubmit(reason) });
  return (
    <FormDialog
      {...dialog}
      request={request}
      onSubmit={() =>
        fields.check() && request.mutate(fields.values.reason.trim(), { onSuccess: dialog.onClose })
      }
    >
      <Field label={label} error={fields.problems.reason}>
        <TextArea autoFocus minRows={4} {...fields.bind("reason")} />
      </Field>
    </FormDialog>
  );
}
