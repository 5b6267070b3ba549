import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field, FormDialog, Select, TextInput, useFields } from "../../design";
import { api } from "../client";
import type { Period, Tenant } from "../contract";
import { allowanceProblem, everyPeriod, parseAllowance, typedAllowance } from "../parts/allowance";
import { AllowanceField } from "../parts/points";
import { handOver } from "../passwords/handout";
import { useSchool } from "../shell/school";

export const renewals: Record<Period, string> = {
  day: "每天重新计算",
  week: "每周重新计算",
  month: "每月重新计算",
  total: "一直累计",
};

const periods = (["day", "week", "month", "total"] as const).map((value) => ({
  value,
  label: renewals[value],
}));

function nameProblem(name: string): string | undefined {
  return name.trim() ? undefined : "请输入名称。";
}

export function TenantDialog({
  tenant,
  onClose,
}: {
  tenant: Tenant;
  onClose: () => void;
}): ReactNode {
  const [period, setPeriod] = useState(tenant.period);
  const { values, problems, bind, check } = useFields(
    { name: tenant.name, each: typedAllowance(tenant.allowanceEach) },
    ({ name, each }) => ({ name: nameProblem(name), each: allowanceProblem(each) }),
  );
  const save = useMutation({
    mutationFn: () =>
      api.updateTenant(tenant.id, {
        name: values.name,
        period,
        allowanceEach: parseAllowance(values.each),
      }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="名称和额度"
      submitLabel="保存"
      request={save}
      onSubmit={() => check() && save.mutate()}
      onClose={onClose}
    >
      <Field label="组织名称" error={problems.name}>
        <TextInput autoFocus {...bind("name")} />
      </Field>
      <Field label="额度周期" hint="对个人和班级的额度都有效。没用完的不会留到下一个周期。">
        <Select options={periods} value={period} onValueChange={setPeriod} />
      </Field>
      <AllowanceField
        label="每名学生的额度"
        hint={`${everyPeriod[period]}最多能用的设计点。按默认价格，回答一千字约 1 点，读过的对话和代码另计；一张图片 20 点，5 秒视频 250 点。`}
        placeholder="不限"
        error={problems.each}
        {...bind("each")}
      />
    </FormDialog>
  );
}

export function NewTenantDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { me } = useSchool();
  const { values, problems, bind, check } = useFields(
    { name: "", administrator: "" },
    ({ name, administrator }) => ({
      name: nameProblem(name),
      administrator: administrator.trim() ? undefined : "请输入用户名。",
    }),
  );
  const create = useMutation({
    mutationFn: async () => handOver(me.id, "新建组织", await api.createTenant(values)),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="新建组织"
      submitLabel="新建"
      request={create}
      onSubmit={() => check() && create.mutate()}
      onClose={onClose}
    >
      <Field label="组织名称" error={problems.name}>
        <TextInput autoFocus {...bind("name")} />
      </Field>
      <Field
        label="管理员的用户名"
        hint="会为这个组织新建一个管理员账号，由对方添加密钥和成员。"
        error={problems.administrator}
      >
        <TextInput {...bind("administrator")} />
      </Field>
    </FormDialog>
  );
}
