import type { ReactNode } from "react";
import { Button, ErrorNotice, Field, Form, SecretInput, TextInput } from "../../design";
import type { ServerStatus } from "../../host";
import { Remember } from "./Remember";
import type { PasswordLogin } from "./usePasswordLogin";

type PasswordFormProps = { server: ServerStatus; login: PasswordLogin; autoFocus: boolean };

export function PasswordForm({ server, login, autoFocus }: PasswordFormProps): ReactNode {
  const { bind, problems } = login.fields;
  return (
    <Form onSubmit={login.submit}>
      <Field label="用户名" error={problems.username}>
        <TextInput autoFocus={autoFocus} autoComplete="username" {...bind("username")} />
      </Field>
      <Field label="密码" error={problems.password}>
        <SecretInput
          autoComplete="current-password"
          placeholder={login.remembered ? "已记住，直接登录即可" : undefined}
          {...bind("password")}
        />
      </Field>
      <Remember
        remembering={server.remembering}
        checked={login.remember}
        onCheckedChange={login.setRemember}
      />
      {login.error && <ErrorNotice error={login.error} />}
      <Button type="submit" variant="primary" size="lg" loading={login.busy}>
        登录
      </Button>
    </Form>
  );
}
