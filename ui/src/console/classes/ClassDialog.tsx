import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field, FormDialog, TextInput, useFields } from "../../design";
import { api } from "../client";
import type { Department } from "../contract";
import { allowanceProblem, everyPeriod, parseAllowance, typedAllowance } from "../parts/allowance";
import { inheritedAllowance } from "../parts/inherited";
import { ModuleSwitches } from "../parts/ModuleSwitches";
import { AllowanceField } from "../parts/points";
import { useSchool } from "../shell/school";

type ClassDialogProps = {
  /** Null makes a new one. */
  department: Department | null;
  onClose: () => void;
};

export function ClassDialog({ department, onClose }: ClassDialogProps): ReactNode {
  const { tenant } = useSchool();
  const [switches, setSwitches] = useState(department?.switches ?? {});
  const { values, problems, bind, check } = useFields(
    {
      name: department?.name ?? "",
      each: typedAllowance(department?.allowanceEach),
      together: typedAllowance(department?.allowance),
    },
    ({ name, each, together }) => ({
      name: name.trim() ? undefined : "请输入班级名称。",
      each: allowanceProblem(each),
      together: allowanceProblem(together),
    }),
  );
  const save = useMutation({
    mutationFn() {
      const fields = {
        name: values.name,
        switches,
        allowanceEach: parseAllowance(values.each),
        allowance: parseAllowance(values.together),
      };
      return department ? api.updateClass(department.id, fields) : api.createClass(fields);
    },
    onSuccess: onClose,
  });
  const period = everyPeriod[tenant.period];

  return (
    <FormDialog
      size="md"
      title={department ? `编辑${department.name}` : "新建班级"}
      submitLabel={department ? "保存" : "新建"}
      request={save}
      onSubmit={() => check() && save.mutate()}
      onClose={onClose}
    >
      <Field label="班级名称" error={problems.name}>
        <TextInput autoFocus placeholder="例如：七年级1班" {...bind("name")} />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <AllowanceField
          label="每人额度"
          hint={`每个人${period}最多能用的设计点。`}
          placeholder={inheritedAllowance("student", undefined, tenant)}
          error={problems.each}
          {...bind("each")}
        />
        <AllowanceField
          label="全班额度"
          hint={`全班加起来${period}最多能用的设计点。`}
          placeholder="不限"
          error={problems.together}
          {...bind("together")}
        />
      </div>
      <ModuleSwitches value={switches} onValueChange={setSwitches} />
    </FormDialog>
  );
}
