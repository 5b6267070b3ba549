import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Checkbox, Combobox, Field, FormDialog, Select, TextInput, useFields } from "../../design";
import { api } from "../client";
import type { Person, PersonFields, Role } from "../contract";
import { allowanceProblem, everyPeriod, parseAllowance, typedAllowance } from "../parts/allowance";
import { inheritedAllowance } from "../parts/inherited";
import { ModuleSwitches } from "../parts/ModuleSwitches";
import { AllowanceField } from "../parts/points";
import { handOver } from "../passwords/handout";
import { useSchool } from "../shell/school";
import { roleOptions, shownName } from "./names";

const roleHints: Record<Role, string> = {
  student: "只能使用 Makelore，不能登录管理台。",
  teacher: "能查看任教的班级，为学生重置密码。",
  admin: "能查看和修改一切，包括密钥和额度。",
};

function Teaches({
  value,
  onValueChange,
}: {
  value: string[];
  onValueChange: (value: string[]) => void;
}): ReactNode {
  const { classes } = useSchool();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium text-sm">任教班级</legend>
      {classes.length === 0 && (
        <p className="text-ink-muted text-sm">还没有班级。导入名单或新建班级后，再回来选择。</p>
      )}
      <div className="grid grid-cols-4 gap-2">
        {classes.map(({ id, name }) => (
          <Checkbox
            key={id}
            checked={value.includes(name)}
            onCheckedChange={(checked) =>
              onValueChange(checked ? [...value, name] : value.filter((other) => other !== name))
            }
          >
            <span className="truncate">{name}</span>
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}

type PersonDialogProps = {
  /** Null adds one. */
  person: Person | null;
  /** The class that a new person starts in. */
  firstClass?: string;
  onClose: () => void;
};

export function PersonDialog({ person, firstClass = "", onClose }: PersonDialogProps): ReactNode {
  const { me, tenant, classes } = useSchool();
  const [role, setRole] = useState(person?.role ?? "student");
  const [teaches, setTeaches] = useState(person?.teaches ?? []);
  const [switches, setSwitches] = useState(person?.switches ?? {});
  const { values, problems, bind, check } = useFields(
    {
      name: person?.name ?? "",
      username: person?.username ?? "",
      phone: person?.phone ?? "",
      department: person?.department ?? firstClass,
      allowance: typedAllowance(person?.allowance),
    },
    ({ username, allowance }) => ({
      username: username.trim() ? undefined : "请输入用户名。",
      allowance: allowanceProblem(allowance),
    }),
  );
  // Staff belong to no class, unless they were put in one on purpose.
  const hasClass = role === "student" || (role === person?.role && person.department !== "");
  const department = hasClass ? values.department.trim() : "";
  const ofClass = classes.find(({ name }) => name === department);

  const save = useMutation({
    async mutationFn() {
      const fields: PersonFields = {
        name: values.name,
        phone: values.phone,
        role,
        department,
        teaches: role === "teacher" ? teaches : [],
        switches,
        disabled: person?.disabled ?? false,
        allowance: parseAllowance(values.allowance),
      };
      if (person) await api.updatePerson(person.id, fields);
      else
        handOver(
          me.id,
          "添加成员",
          await api.createPerson({ ...fields, username: values.username }),
        );
    },
    onSuccess: onClose,
  });

  return (
    <FormDialog
      size="lg"
      title={person ? `编辑${shownName(person)}` : "添加成员"}
      submitLabel={person ? "保存" : "添加"}
      request={save}
      onSubmit={() => check() && save.mutate()}
      onClose={onClose}
    >
      <div className="grid grid-cols-3 gap-4">
        <Field label="姓名">
          <TextInput autoFocus {...bind("name")} />
        </Field>
        <Field label="用户名" error={problems.username}>
          <TextInput
            disabled={person !== null}
            placeholder="用来登录，例如学号"
            {...bind("username")}
          />
        </Field>
        <Field label="手机号">
          <TextInput inputMode="tel" placeholder="选填，用于短信登录" {...bind("phone")} />
        </Field>
        <Field label="角色" hint={roleHints[role]}>
          <Select options={roleOptions} value={role} onValueChange={setRole} />
        </Field>
        {hasClass && (
          <Field label="班级" hint={department && !ofClass && "还没有这个班级，保存时会新建。"}>
            <Combobox
              options={classes.map(({ name }) => name)}
              placeholder="选择或输入"
              {...bind("department")}
            />
          </Field>
        )}
        <AllowanceField
          label="个人额度"
          hint={`${everyPeriod[tenant.period]}最多能用的设计点。`}
          placeholder={inheritedAllowance(role, ofClass, tenant)}
          error={problems.allowance}
          {...bind("allowance")}
        />
      </div>
      {role === "teacher" && <Teaches value={teaches} onValueChange={setTeaches} />}
      <ModuleSwitches value={switches} onValueChange={setSwitches} ofClass={ofClass?.switches} />
    </FormDialog>
  );
}
