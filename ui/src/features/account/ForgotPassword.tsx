import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  Button,
  Dialog,
  Field,
  FormDialog,
  NewPassword,
  newPasswordProblems,
  noNewPassword,
  TextInput,
  useFields,
} from "../../design";
import { call } from "../../host";
import { RecoveryCodeDialog } from "./RecoveryCodeDialog";

type RecoverProps = { onRecovered: (username: string) => void; onClose: () => void };

/** This computer's administrator has nobody to ask, and so has a recovery code. */
export function RecoverPassword({ onRecovered, onClose }: RecoverProps): ReactNode {
  const fields = useFields({ code: "", ...noNewPassword }, (typed) => ({
    code: typed.code.trim() ? undefined : "请输入恢复码。",
    ...newPasswordProblems(typed),
  }));
  const { code, password } = fields.values;
  const recover = useMutation({
    mutationFn: () => call("account.recover", { code: code.normalize("NFKC").trim(), password }),
    onSuccess: ({ username }) => onRecovered(username),
  });

  if (recover.data) {
    return (
      <RecoveryCodeDialog
        title="密码已重设"
        description={`“${recover.data.username}”可以用新密码登录了。刚才的恢复码已经作废，请保存这个新的。`}
        recovery={recover.data}
        onDone={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="忘记密码"
      description="本机的管理员用恢复码重设；其他账号请找管理员。"
      submitLabel="重设密码"
      request={recover}
      onSubmit={() => fields.check() && recover.mutate()}
      onClose={onClose}
    >
      <Field
        label="恢复码"
        hint="创建账号时显示过，也可能存成了“Makelore 恢复码.txt”。"
        error={fields.problems.code}
      >
        <TextInput autoFocus {...fields.bind("code")} />
      </Field>
      <NewPassword label="新密码" fields={fields} />
    </FormDialog>
  );
}

type AdviceProps = { onUseSms: (() => void) | null; onClose: () => void };

export function SchoolAdvice({ onUseSms, onClose }: AdviceProps): ReactNode {
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="忘记密码"
      footer={
        <>
          {onUseSms && <Button onClick={onUseSms}>改用短信验证码</Button>}
          <Button variant="primary" onClick={onClose}>
            知道了
          </Button>
        </>
      }
    >
      <p className="text-ink-soft">
        这个账号由学校管理，请找老师或管理员重设密码。你的项目和对话不会丢失。
        {onUseSms && "如果账号绑定了手机号，现在就可以用短信验证码登录。"}
      </p>
    </Dialog>
  );
}
