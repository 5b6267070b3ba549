import type { ReactNode } from "react";
import {
  Button,
  ErrorNotice,
  Field,
  Form,
  SecretInput,
  Section,
  Segmented,
  TextInput,
  toast,
} from "../../../design";
import { VaultNotice } from "../../models";
import type { ProxyForm } from "./useProxyForm";

const modes = [
  { value: "system", label: "跟随系统" },
  { value: "manual", label: "手动设置" },
  { value: "none", label: "不使用代理" },
] as const;

const explanations = {
  system: "使用这台电脑的代理设置，没有就直接连接。不确定时选这一项。",
  manual: "使用下面的 HTTP 代理。学校的代理地址可以问老师或网络管理员。",
  none: "总是直接连接，即使系统设置了代理。",
};

function ManualFields({ saved, draft, edit }: ProxyForm): ReactNode {
  const hasSaved = saved.hasPassword && draft.password === null;
  // The host gives a saved password only to the proxy that it was typed for.
  const keepsPassword = hasSaved && draft.url === saved.url;
  const unlessKept = hasSaved ? "地址变了，请重新输入" : "选填";
  return (
    <div className="grid grid-cols-2 gap-4">
      <Field label="代理地址">
        <TextInput
          value={draft.url}
          placeholder="例如 proxy.example.com:8080"
          onValueChange={(url) => edit({ url })}
        />
      </Field>
      <Field label="不走代理的地址">
        <TextInput
          value={draft.bypass}
          placeholder="选填，多个用逗号隔开"
          onValueChange={(bypass) => edit({ bypass })}
        />
      </Field>
      <Field label="代理用户名">
        <TextInput
          value={draft.username}
          placeholder="选填"
          onValueChange={(username) => edit({ username })}
        />
      </Field>
      <Field
        label="代理密码"
        hint="智能体运行的命令拿不到这个密码。"
        aside={
          keepsPassword && (
            <button type="button" className="link" onClick={() => edit({ password: "" })}>
              清除密码
            </button>
          )
        }
      >
        <SecretInput
          value={draft.password ?? ""}
          placeholder={keepsPassword ? "已保存，不修改就留空" : unlessKept}
          onValueChange={(password) => edit({ password: password || null })}
        />
      </Field>
      {(draft.password || keepsPassword) && <VaultNotice className="col-span-2" />}
    </div>
  );
}

export function ProxySection({ form }: { form: ProxyForm }): ReactNode {
  const { draft, changed, saving } = form;
  return (
    <Section
      title="代理"
      description="对这台电脑上的所有账号有效，智能体和它运行的命令也会使用。本机地址总是直接连接。"
    >
      <Form
        className="rounded-xl border p-4"
        onSubmit={() =>
          changed &&
          saving.mutate(undefined, { onSuccess: () => toast.success("代理设置已生效。") })
        }
      >
        <div>
          <Segmented
            label="代理方式"
            options={modes}
            value={draft.mode}
            onValueChange={(mode) => form.edit({ mode })}
            className="max-w-sm"
          />
          <p className="mt-2 text-ink-muted text-sm">{explanations[draft.mode]}</p>
        </div>
        {draft.mode === "manual" && <ManualFields {...form} />}
        {saving.error && <ErrorNotice error={saving.error} />}
        {changed && (
          <div className="flex items-center gap-2">
            <p className="flex-1 text-ink-muted text-sm">修改还没有保存</p>
            <Button size="sm" disabled={saving.isPending} onClick={form.discard}>
              放弃修改
            </Button>
            <Button size="sm" type="submit" variant="primary" loading={saving.isPending}>
              保存
            </Button>
          </div>
        )}
      </Form>
    </Section>
  );
}
