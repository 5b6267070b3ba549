import { AlertDialog as Base } from "@base-ui/react/alert-dialog";
import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { toHostError } from "../errors";
import type { HostError } from "../host";
import { Button } from "./Button";
import { ErrorNotice } from "./ErrorNotice";
import { backdropStyle, dialogStyle } from "./styles";

type ConfirmDialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  /** Says what will happen, and above all what will be lost. */
  description: ReactNode;
  confirmLabel: string;
  danger?: boolean;
  /** A third choice: a `Button` that stands between the other two. */
  alternative?: ReactNode;
  /** The dialog waits for a returned promise: it closes on success and shows a failure. */
  onConfirm: () => unknown;
};

export function ConfirmDialog({
  open,
  onOpenChange,
  title,
  description,
  confirmLabel,
  danger = false,
  alternative,
  onConfirm,
}: ConfirmDialogProps): ReactNode {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<HostError | null>(null);

  async function confirm(): Promise<void> {
    setPending(true);
    setError(null);
    try {
      await onConfirm();
      onOpenChange(false);
    } catch (thrown) {
      setError(toHostError(thrown));
    } finally {
      setPending(false);
    }
  }

  return (
    <Base.Root
      open={open}
      onOpenChange={(next) => !pending && onOpenChange(next)}
      onOpenChangeComplete={() => !open && setError(null)}
    >
      <Base.Portal>
        <Base.Backdrop forceRender className={backdropStyle} />
        <Base.Popup className={clsx(dialogStyle, "max-w-md overflow-y-auto p-6")}>
          <Base.Title className="wrap-anywhere font-semibold text-lg">{title}</Base.Title>
          <Base.Description className="mt-2 text-ink-soft">{description}</Base.Description>
          {error && <ErrorNotice error={error} className="mt-4" />}
          <div className="mt-6 flex justify-end gap-2">
            <Base.Close disabled={pending} render={<Button>取消</Button>} />
            {alternative}
            <Button variant={danger ? "danger" : "primary"} loading={pending} onClick={confirm}>
              {confirmLabel}
            </Button>
          </div>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
