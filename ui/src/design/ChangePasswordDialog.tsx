import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field } from "./Field";
import { useFields } from "./Form";
import { FormDialog } from "./FormDialog";
import { NewPassword, newPasswordProblems, noNewPassword } from "./NewPassword";
import { SecretInput } from "./SecretInput";
import { toast } from "./Toast";

type ChangePasswordDialogProps = {
  change: (current: string, password: string) => Promise<unknown>;
  /** For someone who has forgotten the current one. */
  hint?: ReactNode;
  onClose: () => void;
};

export function ChangePasswordDialog({
  change,
  hint,
  onClose,
}: ChangePasswordDialogProps): ReactNode {
  const fields = useFields({ current: "", ...noNewPassword }, (typed) => ({
    current: typed.current ? undefined : "请输入现在的密码。",
    ...newPasswordProblems(typed),
  }));
  const { current, password } = fields.values;
  const request = useMutation({
    mutationFn: () => change(current, password),
    onSuccess() {
      toast.success("密码已修改");
      onClose();
    },
  });
  return (
    <FormDialog
      title="修改密码"
      description="修改后，这个账号在其他电脑上需要重新登录。"
      submitLabel="修改密码"
      request={request}
      onSubmit={() => fields.check() && request.mutate()}
      onClose={onClose}
    >
      <Field label="当前密码" hint={hint} error={fields.problems.current}>
        <SecretInput autoFocus autoComplete="current-password" {...fields.bind("current")} />
      </Field>
      <NewPassword label="新密码" fields={fields} />
    </FormDialog>
  );
}
