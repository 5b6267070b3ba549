import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Combobox, Field, Fold, Select, TextInput } from "../design";
import type { Slot, Vendor } from "../host/bindings";
import type { ServicesApi } from "./api";
import type { ModelPick, PickProblems } from "./picks";

const choices = [
  { value: "auto", label: "自动判断" },
  { value: "yes", label: "支持" },
  { value: "no", label: "不支持" },
] as const;

type PickFieldsProps = {
  api: ServicesApi;
  slot: Slot;
  vendors: Vendor[];
  pick: ModelPick;
  problems: PickProblems;
  onChange: (change: Partial<ModelPick>) => void;
  /** Buttons at the end of the first line. */
  children: ReactNode;
};

export function PickFields({
  api,
  slot,
  vendors,
  pick,
  problems,
  onChange,
  children,
}: PickFieldsProps): ReactNode {
  const { ability } = slot.status;
  // Only suggestions: not every vendor lists its models, and any id can be typed.
  const listed = useQuery({
    queryKey: ["services.vendorModels", pick.vendorId],
    queryFn: () => api.vendorModels(pick.vendorId),
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
    gcTime: 0,
  });

  const text = (
    name: "price" | "inputPrice" | "contextWindow" | "voice",
    label: string,
    usual: string,
  ) => (
    <Field label={label} error={problems[name]}>
      <TextInput
        placeholder={usual}
        value={pick[name]}
        onValueChange={(value) => onChange({ [name]: value })}
      />
    </Field>
  );
  const choice = (name: "images" | "webSearch", label: string) => (
    <Field label={label}>
      <Select
        options={choices}
        value={pick[name]}
        onValueChange={(value) => onChange({ [name]: value })}
      />
    </Field>
  );

  return (
    <li className="flex flex-col gap-2 rounded-xl border p-3">
      <div className="flex items-start gap-2">
        <Field label="服务商" className="w-40">
          <Select
            options={vendors.map(({ id, name }) => ({ value: id, label: name }))}
            value={pick.vendorId}
            onValueChange={(vendorId) => onChange({ vendorId })}
          />
        </Field>
        <Field label="模型 ID" error={problems.model} className="flex-1">
          <Combobox
            options={listed.data ?? []}
            placeholder={listed.isError ? "没取到模型列表，请直接输入" : "选择或输入"}
            value={pick.model}
            onValueChange={(model) => onChange({ model })}
          />
        </Field>
        <div className="mt-7 flex">{children}</div>
      </div>
      <Fold
        open={Boolean(problems.price || problems.inputPrice || problems.contextWindow) || undefined}
      >
        <div className="mt-3 grid grid-cols-2 gap-3">
          {text("price", `${slot.unit}（点）`, `默认 ${slot.defaultPrice}`)}
          {ability === "chat" && (
            <>
              {text("inputPrice", "每千 token 输入（点）", `默认 ${slot.defaultInputPrice ?? 0}`)}
              <div className="col-span-2 grid grid-cols-3 gap-3">
                {text("contextWindow", "上下文长度", "自动判断")}
                {choice("images", "看图")}
                {choice("webSearch", "联网搜索")}
              </div>
            </>
          )}
          {ability === "speech" && text("voice", "音色", "服务商的默认音色")}
        </div>
      </Fold>
    </li>
  );
}
