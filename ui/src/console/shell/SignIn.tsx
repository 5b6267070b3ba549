import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  Button,
  ErrorNotice,
  Field,
  Form,
  Logo,
  Notice,
  SecretInput,
  TextInput,
  useFields,
} from "../../design";
import type { HostError } from "../../host";
import { client } from "../client";
import { NoAdministrator } from "./NoAdministrator";

export function SignIn({ refusal }: { refusal: HostError | null }): ReactNode {
  const fields = useFields({ username: "", password: "" }, ({ username, password }) => ({
    username: username.trim() ? undefined : "请输入用户名。",
    password: password ? undefined : "请输入密码。",
  }));
  const signIn = useMutation({ mutationFn: () => client.signIn(fields.values) });
  const error = signIn.isIdle ? refusal : signIn.error;

  return (
    <main className="flex h-full overflow-y-auto bg-surface p-6">
      <div className="m-auto w-full max-w-sm">
        <div className="rounded-2xl border bg-canvas p-8 shadow-raised">
          <Logo className="size-10" />
          <h1 className="mt-5 font-semibold text-xl">登录管理台</h1>
          <p className="mt-1 text-ink-muted">用你在 Makelore 的教师或管理员账号。</p>
          <Form
            className="mt-6"
            onSubmit={() => !signIn.isPending && fields.check() && signIn.mutate()}
          >
            <NoAdministrator />
            {client.expired && signIn.isIdle && <Notice>登录已经失效了。请重新登录。</Notice>}
            <Field label="用户名" error={fields.problems.username}>
              <TextInput autoFocus autoComplete="username" {...fields.bind("username")} />
            </Field>
            <Field label="密码" error={fields.problems.password}>
              <SecretInput autoComplete="current-password" {...fields.bind("password")} />
            </Field>
            {error && <ErrorNotice error={error} />}
            <Button type="submit" variant="primary" size="lg" loading={signIn.isPending}>
              登录
            </Button>
          </Form>
        </div>
        <p className="mt-5 text-center text-ink-muted text-sm">
          忘记密码请找管理员重置。学生请直接打开 Makelore。
        </p>
      </div>
    </main>
  );
}
