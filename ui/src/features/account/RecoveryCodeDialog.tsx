import type { ReactNode } from "react";
import { Button, Dialog } from "../../design";
import type { Recovery } from "../../host";
import { RecoveryCode } from "./RecoveryCode";

type RecoveryCodeDialogProps = {
  title: string;
  description: string;
  recovery: Recovery;
  onDone: () => void;
};

/** A stray Esc must not throw away a code that is shown once, so only its button closes it. */
export function RecoveryCodeDialog({
  recovery,
  onDone,
  ...heading
}: RecoveryCodeDialogProps): ReactNode {
  return (
    <Dialog
      open
      {...heading}
      footer={
        <Button variant="primary" onClick={onDone}>
          我已保存
        </Button>
      }
    >
      <RecoveryCode {...recovery} />
    </Dialog>
  );
}
