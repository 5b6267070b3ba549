import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field, FormDialog, focusInvalid, Notice, TextArea, TextInput } from "../../../design";
import { call, type Project, upload } from "../../../host";
import { CoverField } from "./CoverField";
import { problemsOf, useDetails } from "./details";
import { BUILD_WARNING } from "./trust";

type DetailsDialogProps = { project: Project; buildApproved: boolean; onClose: () => void };

/** Begins a work's first submission. */
export function DetailsDialog({ project, buildApproved, onClose }: DetailsDialogProps): ReactNode {
  const [details, edit] = useDetails(project);
  const [checked, setChecked] = useState(false);
  const problems = problemsOf(details);
  const shown = checked ? problems : {};
  const { title, summary, cover } = details;
  const start = useMutation({
    async mutationFn(cover: Blob) {
      const projectId = project.id;
      if (!buildApproved) await call("publish.approveBuild", { projectId });
      await upload("publish.start", { projectId, details: { title, summary } }, cover);
    },
    onSuccess: onClose,
  });

  function submit(): void {
    if (cover && !problems.title && !problems.summary) start.mutate(cover);
    else focusInvalid(() => setChecked(true));
  }

  return (
    <FormDialog
      size="md"
      title="提交作品"
      description="资料和封面只填这一次，提交后不能修改。审核的人还会看到项目的源代码。"
      submitLabel="提交审核"
      request={start}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="flex gap-5">
        <div className="flex min-w-0 flex-1 flex-col gap-4">
          <Field label="作品名称" error={shown.title}>
            <TextInput value={title} onValueChange={(title) => edit({ title })} />
          </Field>
          <Field label="作品简介" error={shown.summary}>
            <TextArea
              value={summary}
              minRows={4}
              maxRows={6}
              placeholder="它是做什么的，怎么玩或怎么用"
              onValueChange={(summary) => edit({ summary })}
            />
          </Field>
        </div>
        <CoverField
          title={title}
          cover={cover}
          error={shown.cover}
          onChange={(cover) => edit({ cover })}
        />
      </div>
      {!buildApproved && <Notice tone="warning">{BUILD_WARNING}</Notice>}
    </FormDialog>
  );
}
