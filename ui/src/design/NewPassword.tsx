import type { ReactNode } from "react";
import { Field } from "./Field";
import type { Fields, Problems } from "./Form";
import { SecretInput } from "./SecretInput";

type Typed = { password: string; confirmation: string };

export const noNewPassword: Typed = { password: "", confirmation: "" };

/** Only what the host cannot know or need not be asked. Lengths are its rules to explain. */
export function newPasswordProblems({ password, confirmation }: Typed): Problems<Typed> {
  if (!password) return { password: "请输入密码。" };
  return confirmation === password ? {} : { confirmation: "两次输入的密码不一样。" };
}

type NewPasswordProps = { label: string; fields: Pick<Fields<Typed>, "bind" | "problems"> };

/** A password that is being chosen, typed twice. */
export function NewPassword({ label, fields: { bind, problems } }: NewPasswordProps): ReactNode {
  return (
    <>
      <Field label={label} error={problems.password}>
        <SecretInput
          autoComplete="new-password"
          placeholder="至少 8 个字符"
          {...bind("password")}
        />
      </Field>
      <Field label={`确认${label}`} error={problems.confirmation}>
        <SecretInput autoComplete="new-password" {...bind("confirmation")} />
      </Field>
    </>
  );
}
