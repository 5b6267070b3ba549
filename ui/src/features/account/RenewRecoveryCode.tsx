import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field, FormDialog, SecretInput, useFields } from "../../design";
import { call } from "../../host";
import { RecoveryCodeDialog } from "./RecoveryCodeDialog";

export function RenewRecoveryCode({ onClose }: { onClose: () => void }): ReactNode {
  const fields = useFields({ password: "" }, ({ password }) =>
    password ? {} : { password: "请输入密码。" },
  );
  const renew = useMutation({ mutationFn: () => call("account.newRecoveryCode", fields.values) });

  if (renew.data) {
    return (
      <RecoveryCodeDialog
        title="保存新的恢复码"
        description="原来的恢复码已经作废。"
        recovery={renew.data}
        onDone={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="生成新的恢复码"
      description="原来的恢复码会作废。请输入密码，确认是你本人。"
      submitLabel="生成"
      request={renew}
      onSubmit={() => fields.check() && renew.mutate()}
      onClose={onClose}
    >
      <Field label="密码" error={fields.problems.password}>
        <SecretInput autoFocus autoComplete="current-password" {...fields.bind("password")} />
      </Field>
    </FormDialog>
  );
}
