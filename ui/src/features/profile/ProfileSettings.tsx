import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  Button,
  ErrorNotice,
  Field,
  Form,
  LoadFailed,
  Loading,
  Select,
  TextInput,
  toast,
  useFields,
} from "../../design";
import { call, type Profile } from "../../host";
import { useLeaveWarning } from "../unsaved";
import { AvatarEditor } from "./AvatarEditor";
import { findProblems, genders, toDetails, toTyped } from "./details";
import { useProfile } from "./profile";

function DetailsForm({ profile }: { profile: Profile }): ReactNode {
  const saved = toTyped(profile);
  const { values, problems, bind, check, reset } = useFields(saved, findProblems);
  const changed = JSON.stringify(toTyped(toDetails(values))) !== JSON.stringify(saved);
  const save = useMutation({
    mutationFn: () => call("profile.save", toDetails(values)),
    onSuccess() {
      reset();
      toast.success("个人资料已保存");
    },
  });
  useLeaveWarning("个人资料", changed);

  return (
    <Form onSubmit={() => !save.isPending && check() && save.mutate()} className="max-w-md">
      <Field label="姓名" hint="显示在首页和左下角。" error={problems.name}>
        <TextInput autoComplete="name" {...bind("name")} />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label="年龄" error={problems.age}>
          <TextInput inputMode="numeric" placeholder="可以不填" {...bind("age")} />
        </Field>
        <Field label="性别">
          <Select<string> options={genders} {...bind("gender")} />
        </Field>
      </div>
      {save.error && <ErrorNotice error={save.error} />}
      <div className="mt-1 flex items-center gap-3">
        <Button type="submit" variant="primary" loading={save.isPending}>
          保存
        </Button>
        {changed && <span className="text-ink-muted text-sm">有修改还没保存</span>}
      </div>
    </Form>
  );
}

/** The signed-in user's avatar, name, age and gender. */
export function ProfileSettings(): ReactNode {
  const { data, error, retry } = useProfile();
  if (error) return <LoadFailed error={error} onRetry={retry} />;
  if (!data) return <Loading />;
  return (
    <div className="flex flex-col gap-7">
      <AvatarEditor hasPicture={data.avatar !== null} />
      <DetailsForm profile={data} />
    </div>
  );
}
