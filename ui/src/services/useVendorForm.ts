import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Fields, useFields } from "../design";
import type { HostError, Services, Vendor, VendorPreset } from "../host/bindings";
import { newId } from "./api";
import type { Manager } from "./useServices";

export type VendorForm = {
  fields: Fields<{ name: string; baseUrl: string; apiKey: string }>;
  save: UseMutationResult<Services, HostError, void>;
  submit: () => void;
};

type Options = { preset: VendorPreset; vendor?: Vendor; onSaved?: () => void };

export function useVendorForm(manager: Manager, { preset, vendor, onSaved }: Options): VendorForm {
  // Made once, so that trying again after a lost reply adds one vendor.
  const [id] = useState(() => vendor?.id ?? newId());
  const holdsKey = vendor?.key === "saved";
  const { name, baseUrl } = vendor ?? preset;
  const fields = useFields({ name, baseUrl, apiKey: "" }, (typed) => ({
    baseUrl: typed.baseUrl.trim() || preset.baseUrl ? undefined : "请输入接口地址。",
    apiKey: typed.apiKey.trim() || holdsKey || !preset.needsKey ? undefined : "请粘贴 API 密钥。",
  }));
  const save = useMutation<Services, HostError>({
    mutationFn() {
      const apiKey = fields.values.apiKey.trim() || (holdsKey ? null : "");
      return manager.api.saveVendor(id, { ...fields.values, provider: preset.provider, apiKey });
    },
    onSuccess(services) {
      manager.showAndTest(services, id);
      onSaved?.();
    },
    gcTime: 0,
  });
  return { fields, save, submit: () => !save.isPending && fields.check() && save.mutate() };
}
