import type { ReactNode } from "react";
import {
  Button,
  ErrorNotice,
  Field,
  Fold,
  Form,
  OutsideLink,
  SecretInput,
  TextInput,
} from "../design";
import type { VendorPreset } from "../host/bindings";
import { listAbilities } from "./names";
import { ProviderIcon } from "./ProviderIcon";
import type { Manager } from "./useServices";
import { useVendorForm } from "./useVendorForm";

/** The shortest way from nothing to everything working: one key. */
export function QuickStart({
  manager,
  preset,
}: {
  manager: Manager;
  preset: VendorPreset;
}): ReactNode {
  const { fields, save, submit } = useVendorForm(manager, { preset });
  return (
    <Form onSubmit={submit} className="rounded-xl border bg-surface p-5">
      <div className="flex items-center gap-3">
        <ProviderIcon provider={preset.provider} large />
        <div>
          <h3 className="font-medium">粘贴一个密钥，全部配好</h3>
          <p className="text-ink-muted text-sm">
            {listAbilities(preset.fills)}的模型会自动选好。用别家的密钥，请点“添加服务商”。
          </p>
        </div>
      </div>
      <Field
        label={`${preset.name} API 密钥`}
        error={fields.problems.apiKey}
        hint="费用由服务商按用量收取。未成年人请让家长或老师帮忙申请。"
        aside={
          preset.keyUrl && (
            <OutsideLink url={preset.keyUrl} onOpen={manager.api.openUrl}>
              获取密钥
            </OutsideLink>
          )
        }
      >
        <div className="flex gap-2">
          <SecretInput placeholder="粘贴密钥" className="flex-1" {...fields.bind("apiKey")} />
          <Button type="submit" variant="primary" loading={save.isPending}>
            保存密钥
          </Button>
        </div>
      </Field>
      <Fold>
        <Field label="接口地址" hint="密钥属于其他地域时才需要修改。" className="mt-3">
          <TextInput inputMode="url" {...fields.bind("baseUrl")} />
        </Field>
      </Fold>
      {save.error && <ErrorNotice error={save.error} />}
    </Form>
  );
}
