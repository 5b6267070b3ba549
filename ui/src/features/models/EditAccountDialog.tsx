import { type ReactNode, useState } from "react";
import { Button, DialogFrame, Notice } from "../../design";
import type { ModelAccount, Preset } from "../../host";
import { AccountForm } from "./AccountForm";
import { draftOf } from "./draft";

type EditAccountDialogProps = {
  account: ModelAccount;
  preset: Preset;
  onClosed: () => void;
};

/** Opens when mounted, on the account as it is at that moment. */
export function EditAccountDialog({
  account,
  preset,
  onClosed,
}: EditAccountDialogProps): ReactNode {
  const [open, setOpen] = useState(true);
  const [draft, setDraft] = useState(() => draftOf(account));
  return (
    <DialogFrame
      open={open}
      onOpenChange={setOpen}
      onClosed={onClosed}
      size="lg"
      holdsForm
      title="编辑模型账号"
    >
      <AccountForm
        preset={preset}
        draft={draft}
        guide={
          draft.heldKey === "lost" && (
            <Notice tone="warning">之前保存的密钥已无法读取，请重新输入。其他设置都还在。</Notice>
          )
        }
        leave={<Button onClick={() => setOpen(false)}>取消</Button>}
        onChange={(change) => setDraft((current) => ({ ...current, ...change }))}
        onSaved={() => setOpen(false)}
      />
    </DialogFrame>
  );
}
