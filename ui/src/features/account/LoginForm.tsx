import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ErrorNotice, Field, focusInvalid, SecretInput, TextInput } from "../../design";
import { type Credentials, call } from "../../host";

type Typed = Credentials & { confirmation: string };
type Problems = Partial<Record<keyof Typed, string>>;

/** Only what the host cannot know or need not be asked. Lengths are its rules to explain. */
function findProblems({ username, password, confirmation }: Typed, first: boolean): Problems {
  const problems: Problems = {};
  if (!username.trim()) problems.username = "请输入用户名。";
  if (!password) problems.password = "请输入密码。";
  else if (first && confirmation !== password) problems.confirmation = "两次输入的密码不一样。";
  return problems;
}

type LoginFormProps = {
  /** The server has no account yet, so this form makes its administrator. */
  first: boolean;
  /** Someone else may have made the first account meanwhile. */
  onOutdated: () => void;
};

export function LoginForm({ first, onOutdated }: LoginFormProps): ReactNode {
  const [typed, setTyped] = useState<Typed>({ username: "", password: "", confirmation: "" });
  const [checked, setChecked] = useState(false);
  const submit = useMutation({
    mutationFn: (credentials: Credentials) =>
      call(first ? "account.createFirst" : "account.login", credentials),
    onError: () => {
      if (first) onOutdated();
    },
  });
  const problems = findProblems(typed, first);
  const shown = checked ? problems : {};
  // After success the page leaves as soon as the session arrives.
  const busy = submit.isPending || submit.isSuccess;

  const bind = (field: keyof Typed) => ({
    value: typed[field],
    onValueChange: (value: string) => setTyped({ ...typed, [field]: value }),
  });

  return (
    <form
      noValidate
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        if (Object.keys(problems).length > 0) focusInvalid(() => setChecked(true));
        else submit.mutate({ username: typed.username.trim(), password: typed.password });
      }}
    >
      <div className="mb-1 text-center">
        <h1 className="font-semibold text-xl">{first ? "创建第一个账号" : "登录 Makelore"}</h1>
        <p className="mt-1.5 text-balance text-ink-muted text-sm">
          {first
            ? "账号只保存在本机。它将管理这台电脑上的 Works\u00a0Square，也就是 Makelore 的账号与作品服务。"
            : "登录后，继续你的项目和对话。"}
        </p>
      </div>
      <Field label="用户名" hint={first && "2 到 32 个字符，可以用中文。"} error={shown.username}>
        <TextInput autoFocus autoComplete="username" {...bind("username")} />
      </Field>
      <Field label="密码" hint={first && "至少 8 个字符，请记牢。"} error={shown.password}>
        <SecretInput
          autoComplete={first ? "new-password" : "current-password"}
          {...bind("password")}
        />
      </Field>
      {first && (
        <Field label="确认密码" error={shown.confirmation}>
          <SecretInput autoComplete="new-password" {...bind("confirmation")} />
        </Field>
      )}
      {submit.error && <ErrorNotice error={submit.error} />}
      <Button type="submit" variant="primary" size="lg" loading={busy} className="mt-1">
        {first ? "创建账号" : "登录"}
      </Button>
    </form>
  );
}
