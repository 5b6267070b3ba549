import { type ReactNode, useRef } from "react";
import { Button, ErrorNotice, Field, Form, TextInput, useCountdown } from "../../design";
import type { SmsLogin } from "./useSmsLogin";

export function SmsForm({ login }: { login: SmsLogin }): ReactNode {
  const { bind, problems, values } = login.fields;
  const codeInput = useRef<HTMLInputElement>(null);
  const wait = useCountdown(login.resendAt);
  const sent = login.resendAt !== undefined;
  const focusCode = () => codeInput.current?.focus();
  const send = () => login.send(focusCode);

  return (
    <Form onSubmit={login.submit}>
      <Field label="手机号" error={problems.phone}>
        <TextInput
          inputMode="tel"
          autoComplete="tel-national"
          onSubmit={sent || values.code ? focusCode : send}
          {...bind("phone")}
        />
      </Field>
      <Field
        label="验证码"
        error={problems.code}
        // The server does not say whether a number has an account.
        hint={sent && "如果这个手机号绑定了账号，会收到一条短信，5 分钟内有效。"}
      >
        <div className="flex gap-2">
          <TextInput
            ref={codeInput}
            inputMode="numeric"
            autoComplete="one-time-code"
            placeholder="6 位数字"
            className="flex-1"
            {...bind("code")}
          />
          <Button
            className="w-30 tabular-nums"
            loading={login.sending}
            disabled={wait > 0}
            onClick={send}
          >
            {wait > 0 ? `${wait} 秒后重发` : sent ? "重新获取" : "获取验证码"}
          </Button>
        </div>
      </Field>
      {login.error && <ErrorNotice error={login.error} />}
      <Button type="submit" variant="primary" size="lg" loading={login.busy}>
        登录
      </Button>
    </Form>
  );
}
