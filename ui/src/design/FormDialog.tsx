import type { ReactNode } from "react";
import type { HostError } from "../host";
import { Button } from "./Button";
import { Dialog, type DialogProps } from "./Dialog";
import { ErrorNotice } from "./ErrorNotice";

type FormDialogProps = {
  title: string;
  description?: string;
  size?: DialogProps["size"];
  submitLabel: string;
  /** The command that the form runs. */
  request: { isPending: boolean; error: HostError | null };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

/** The end of a long form may be out of sight. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** A form that is mounted only while it is open, so that no password outlasts it. */
export function FormDialog({
  submitLabel,
  request: { isPending, error },
  onSubmit,
  onClose,
  children,
  ...heading
}: FormDialogProps): ReactNode {
  return (
    <Dialog
      open
      {...heading}
      // The answer may hold a recovery code, which would have nowhere to appear.
      onOpenChange={() => !isPending && onClose()}
      onSubmit={() => !isPending && onSubmit()}
      footer={
        <>
          <Button disabled={isPending} onClick={onClose}>
            取消
          </Button>
          <Button type="submit" variant="primary" loading={isPending}>
            {submitLabel}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {children}
        {error && (
          <div ref={reveal} className="scroll-mb-6">
            <ErrorNotice error={error} />
          </div>
        )}
      </div>
    </Dialog>
  );
}
