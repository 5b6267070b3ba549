import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  Field,
  FormDialog,
  NewPassword,
  newPasswordProblems,
  noNewPassword,
  SecretInput,
  toast,
  useFields,
} from "../../design";
import { call } from "../../host";
import { useSignedIn } from "./session";

export function ChangePassword({ onClose }: { onClose: () => void }): ReactNode {
  const atSchool = Boolean(useSignedIn()?.server.address);
  const fields = useFields({ current: "", ...noNewPassword }, (typed) => ({
    current: typed.current ? undefined : "请输入现在的密码。",
    ...newPasswordProblems(typed),
  }));
  const { current, password } = fields.values;
  const change = useMutation({
    mutationFn: () => call("account.changePassword", { current, password }),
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
      request={change}
      onSubmit={() => fields.check() && change.mutate()}
      onClose={onClose}
    >
      <Field
        label="当前密码"
        hint={atSchool && "忘了当前密码？请找老师重设。"}
        error={fields.problems.current}
      >
        <SecretInput autoFocus autoComplete="current-password" {...fields.bind("current")} />
      </Field>
      <NewPassword label="新密码" fields={fields} />
    </FormDialog>
  );
}
