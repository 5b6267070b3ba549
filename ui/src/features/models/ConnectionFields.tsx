import type { ReactNode } from "react";
import { Field, SecretInput, TextInput } from "../../design";
import type { Preset } from "../../host";
import { type Draft, findProblems, keyLeftBehind, RETYPE_KEY } from "./draft";
import { OutsideLink } from "./OutsideLink";
import type { AccountFormState } from "./useAccountForm";

type ConnectionFieldsProps = {
  preset: Preset;
  draft: Draft;
  form: AccountFormState;
  onChange: (change: Partial<Draft>) => void;
};

function keyPlaceholder(draft: Draft, { needsKey }: Preset): string {
  if (draft.heldKey === "lost" || keyLeftBehind(draft)) return "请重新粘贴密钥";
  if (draft.heldKey === "saved") return "已保存，留空则不变";
  return needsKey ? "粘贴密钥" : "不需要密钥时留空";
}

function firstToFill(draft: Draft, preset: Preset): "name" | "url" | "key" {
  const { baseUrl, apiKey } = findProblems(draft, preset, "connect");
  if (baseUrl) return "url";
  return apiKey ? "key" : "name";
}

export function ConnectionFields({
  preset,
  draft,
  form,
  onChange,
}: ConnectionFieldsProps): ReactNode {
  const { problems, changeConnection } = form;
  const start = firstToFill(draft, preset);
  return (
    <div className="flex flex-col gap-4">
      <Field label="名称" error={problems.name}>
        <TextInput
          autoFocus={start === "name"}
          value={draft.name}
          onValueChange={(name) => onChange({ name })}
        />
      </Field>
      <Field label="接口地址" error={problems.baseUrl}>
        <TextInput
          autoFocus={start === "url"}
          inputMode="url"
          placeholder="https://example.com/v1"
          value={draft.baseUrl}
          onValueChange={(baseUrl) => changeConnection({ baseUrl })}
        />
      </Field>
      <Field
        label="API 密钥"
        hint={
          keyLeftBehind(draft) && !draft.apiKey ? RETYPE_KEY : "只会发往上面的地址，不会写进项目。"
        }
        error={problems.apiKey}
        aside={
          !preset.needsKey && draft.heldKey !== "none" ? (
            <button
              type="button"
              className="link"
              onClick={() => changeConnection({ apiKey: "", heldKey: "none" })}
            >
              不再使用密钥
            </button>
          ) : (
            preset.keyUrl && <OutsideLink url={preset.keyUrl}>获取密钥</OutsideLink>
          )
        }
      >
        <SecretInput
          autoFocus={start === "key"}
          placeholder={keyPlaceholder(draft, preset)}
          value={draft.apiKey}
          onValueChange={(apiKey) => changeConnection({ apiKey })}
        />
      </Field>
    </div>
  );
}
