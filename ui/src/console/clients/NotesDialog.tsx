import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Checkbox, Field, FormDialog, TextArea, toast, useFields } from "../../design";
import { updatesApi } from "../client";
import type { AppRelease } from "../contract";
import { offeredTo, PLATFORMS, titleOf } from "./platforms";

const LONGEST_NOTES = 2000;

export type NotesTask = { release: AppRelease; publish: boolean };

type NotesDialogProps = NotesTask & { releases: AppRelease[]; onClose: () => void };

function effectOfPublishing(release: AppRelease, releases: AppRelease[]): string {
  const index = releases.findIndex(({ id }) => id === release.id);
  const higher = offeredTo(release.platform, releases.slice(0, index));
  return higher
    ? `更高的 ${higher.version} 已经发布，各台电脑收到的仍是它。`
    : "各台电脑下次检查时会提示有新版本，由使用的人决定什么时候安装。";
}

/** Changes a release's notes, and publishes it too if that is the task. */
export function NotesDialog({ release, publish, releases, onClose }: NotesDialogProps): ReactNode {
  const queries = useQueryClient();
  const others = releases.filter(
    ({ id, version }) => version === release.version && id !== release.id,
  );
  const [withOthers, setWithOthers] = useState(false);
  const initial = [release, ...others].find(({ notes }) => notes)?.notes ?? "";
  const { values, problems, bind, check } = useFields({ notes: initial }, ({ notes }) => ({
    notes: [...notes].length > LONGEST_NOTES ? `最多 ${LONGEST_NOTES} 字，请删减一些。` : undefined,
  }));
  const saving = useMutation({
    async mutationFn() {
      for (const { id, published } of withOthers ? [release, ...others] : [release])
        await updatesApi.change(id, { published: publish || published, notes: values.notes });
    },
    onSuccess() {
      toast.success(publish ? `已发布 ${release.version}` : "已保存更新说明");
      onClose();
    },
    onSettled: () => void queries.invalidateQueries({ queryKey: ["updates"] }),
  });

  return (
    <FormDialog
      size="md"
      title={publish ? `发布 ${titleOf(release)}` : `${titleOf(release)} 的更新说明`}
      description={publish ? effectOfPublishing(release, releases) : undefined}
      submitLabel={publish ? "发布" : "保存"}
      request={saving}
      onSubmit={() => check() && saving.mutate()}
      onClose={onClose}
    >
      <Field label="更新说明" hint="可不填。学生在下载之前会看到它。" error={problems.notes}>
        <TextArea autoFocus minRows={5} {...bind("notes")} />
      </Field>
      {others.length > 0 && (
        <Checkbox checked={withOthers} onCheckedChange={setWithOthers}>
          {publish ? "同时发布：" : "同时用于："}
          {others.map(({ platform }) => PLATFORMS[platform].name).join("、")}
        </Checkbox>
      )}
    </FormDialog>
  );
}
