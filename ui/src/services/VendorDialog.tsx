import { type ReactNode, useState } from "react";
import { Field, FormDialog, OutsideLink, SecretInput, Select, TextInput } from "../design";
import type { Provider, Vendor, VendorPreset } from "../host/bindings";
import { listAbilities } from "./names";
import type { Manager } from "./useServices";
import { useVendorForm } from "./useVendorForm";

type VendorDialogProps = {
  manager: Manager;
  presets: VendorPreset[];
  /** The vendor to edit. Without one, the dialog adds a vendor. */
  vendor?: Vendor;
  onClose: () => void;
};

function keyPlaceholder(preset: VendorPreset, vendor: Vendor | undefined): string {
  if (vendor?.key === "saved") return "已保存，留空则不变";
  return preset.needsKey ? "粘贴密钥" : "不需要密钥时留空";
}

function whatItFills({ fills }: VendorPreset): string {
  if (fills.length === 0) return "添加之后，请在“能力与模型”里选择它的模型。";
  return `${listAbilities(fills)}还没有模型的话，会自动选好。`;
}

function VendorForm({
  preset,
  onPick,
  ...props
}: VendorDialogProps & { preset: VendorPreset; onPick: (provider: Provider) => void }): ReactNode {
  const { manager, presets, vendor, onClose } = props;
  const { fields, save, submit } = useVendorForm(manager, { preset, vendor, onSaved: onClose });

  function pick(provider: Provider): void {
    // A key that was typed for one vendor is never sent to another.
    fields.reset();
    save.reset();
    onPick(provider);
  }

  return (
    <FormDialog
      title={vendor ? "编辑服务商" : "添加服务商"}
      submitLabel="保存"
      request={save}
      onSubmit={submit}
      onClose={onClose}
    >
      {!vendor && (
        <Field label="服务商" hint={whatItFills(preset)}>
          <Select
            options={presets.map(({ provider, name, abilities }) => ({
              value: provider,
              label: name,
              description: listAbilities(abilities),
            }))}
            value={preset.provider}
            onValueChange={pick}
          />
        </Field>
      )}
      <Field
        label="API 密钥"
        error={fields.problems.apiKey}
        aside={
          preset.keyUrl && (
            <OutsideLink url={preset.keyUrl} onOpen={manager.api.openUrl}>
              获取密钥
            </OutsideLink>
          )
        }
      >
        <SecretInput placeholder={keyPlaceholder(preset, vendor)} {...fields.bind("apiKey")} />
      </Field>
      <Field label="接口地址" hint="密钥只会发往这个地址。" error={fields.problems.baseUrl}>
        <TextInput
          inputMode="url"
          placeholder="https://example.com/v1"
          {...fields.bind("baseUrl")}
        />
      </Field>
      <Field label="名称">
        <TextInput maxLength={40} {...fields.bind("name")} />
      </Field>
    </FormDialog>
  );
}

export function VendorDialog(props: VendorDialogProps): ReactNode {
  const [provider, setProvider] = useState(props.vendor?.provider);
  const preset = props.presets.find((each) => each.provider === provider) ?? props.presets[0];
  return preset && <VendorForm {...props} preset={preset} onPick={setProvider} />;
}
