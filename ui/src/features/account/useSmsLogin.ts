import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Fields, focusInvalid, useFields } from "../../design";
import { call, type HostError } from "../../host";

export type SmsLogin = {
  fields: Fields<{ phone: string; code: string }>;
  /** When the number that is typed may be sent another code. Undefined before its first. */
  resendAt: number | undefined;
  sending: boolean;
  send: (onSent: () => void) => void;
  busy: boolean;
  error: HostError | null;
  submit: () => void;
};

const NO_PHONE = "请输入手机号。";

/** Numbers get pasted with spaces and dashes, and typed at full width. */
function compact(text: string): string {
  return text.normalize("NFKC").replace(/[\s-]/g, "");
}

export function useSmsLogin(): SmsLogin {
  const fields = useFields({ phone: "", code: "" }, ({ phone, code }) => ({
    phone: compact(phone) ? undefined : NO_PHONE,
    code: /^\d{6}$/.test(compact(code)) ? undefined : "请输入短信里的 6 位数字。",
  }));
  const [phone, code] = [compact(fields.values.phone), compact(fields.values.code)];
  const [asked, setAsked] = useState(false);
  const [resendAt, setResendAt] = useState(new Map<string, number>());
  const login = useMutation({ mutationFn: () => call("account.loginByCode", { phone, code }) });
  const sending = useMutation({
    mutationFn: (to: string) => call("account.sendCode", { phone: to }),
    onSuccess: ({ resendIn }, to) =>
      setResendAt((others) => new Map(others).set(to, Date.now() + resendIn * 1000)),
  });
  const busy = login.isPending || login.isSuccess;
  // Asking for a code must not complain that there is none yet.
  const problems = asked && !phone ? { ...fields.problems, phone: NO_PHONE } : fields.problems;

  return {
    fields: { ...fields, problems },
    resendAt: resendAt.get(phone),
    sending: sending.isPending,
    send(onSuccess) {
      if (busy || sending.isPending) return;
      login.reset();
      if (phone) sending.mutate(phone, { onSuccess });
      else focusInvalid(() => setAsked(true));
    },
    busy,
    error: login.error ?? sending.error,
    submit() {
      if (busy || !fields.check()) return;
      if (sending.error) sending.reset();
      login.mutate();
    },
  };
}
