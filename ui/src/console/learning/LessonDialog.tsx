import { useQuery } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, Dialog, focusInvalid, formatSize, toast } from "../../design";
import { learningApi } from "../client";
import type { LessonRecord } from "../contract";
import { PictureField } from "../parts/PictureField";
import { usePicture } from "../parts/Thumbnail";
import { useStayWarning } from "../parts/useStayWarning";
import { coverOf } from "./cover";
import { DetailFields } from "./DetailFields";
import { ReadmeField } from "./ReadmeField";
import { Remarks } from "./Remarks";
import { UploadDialog } from "./UploadDialog";
import { useDraft } from "./useDraft";
import { LABELS, lacking, problemsOf, type Words } from "./words";

function standing({ status }: LessonRecord, words: Words): string {
  if (status === "published") return "已发布。保存之后，学生马上会看到改动。";
  const state = status === "draft" ? "草稿，学生还看不到。" : "已撤下，学生看不到。";
  const missing = lacking(words).map((name) => LABELS[name]);
  return missing.length > 0 ? `${state}发布前还要填好${missing.join("和")}。` : state;
}

function Archive({ record }: { record: LessonRecord }): ReactNode {
  const [replacing, setReplacing] = useState(false);
  const { files, bytes, sha256 } = record.archive;
  return (
    <div className="flex flex-1 items-center gap-2 text-ink-soft text-sm">
      <FileArchive />
      <span title={`SHA-256：${sha256}`}>
        {files} 个文件，{formatSize(bytes)}
      </span>
      <Button size="sm" onClick={() => setReplacing(true)}>
        更换 ZIP
      </Button>
      {replacing && (
        <UploadDialog
          replacing={record}
          onUploaded={() => {
            toast.success("已更换 ZIP");
            setReplacing(false);
          }}
          onClose={() => setReplacing(false)}
        />
      )}
    </div>
  );
}

type LessonDialogProps = { opened: LessonRecord; onClose: () => void };

export function LessonDialog({ opened, onClose }: LessonDialogProps): ReactNode {
  const record = useQuery({
    queryKey: ["lesson", opened.id],
    queryFn: () => learningApi.read(opened.id),
    initialData: opened,
    refetchOnMount: false,
    gcTime: 0,
  }).data;
  const { words, edit, cover, setCover, unsaved, theirs, save } = useDraft(record);
  const stored = usePicture(coverOf(record));
  const [leaving, setLeaving] = useState(false);
  useStayWarning(unsaved);
  const [publishing, setPublishing] = useState(false);
  const published = record.status === "published";
  const problems = problemsOf(words, published || publishing);

  function submit(publish: boolean): void {
    if (save.isPending) return;
    if (Object.keys(problemsOf(words, published || publish)).length > 0) {
      focusInvalid(() => {
        setPublishing(publish);
        save.reset();
      });
      return;
    }
    setPublishing(publish);
    save.mutate(publish, {
      onSuccess() {
        toast.success(`已${publish ? "发布" : "保存"}“${words.title.trim()}”`);
        // Otherwise it stays, since saving checks the README's pictures.
        if (publish) onClose();
      },
    });
  }

  function leave(): void {
    if (save.isPending) return;
    if (unsaved) setLeaving(true);
    else onClose();
  }

  return (
    <Dialog
      open
      size="full"
      title="编辑项目"
      description={standing(record, words)}
      onOpenChange={leave}
      onSubmit={() => submit(false)}
      footer={
        <>
          <Archive record={record} />
          <Button variant="ghost" disabled={save.isPending} onClick={leave}>
            返回列表
          </Button>
          <Button
            type="submit"
            variant={published ? "primary" : "secondary"}
            loading={save.isPending && !save.variables}
          >
            保存
          </Button>
          {!published && (
            <Button
              variant="primary"
              loading={save.isPending && save.variables}
              onClick={() => submit(true)}
            >
              保存并发布
            </Button>
          )}
        </>
      }
    >
      {/* As high as the dialog, less its margins, title and buttons. */}
      <div className="flex min-h-[calc(100dvh-14.5rem)] gap-6">
        <div className="flex w-64 shrink-0 flex-col gap-3">
          <DetailFields words={words} problems={problems} onChange={edit} />
          <PictureField
            wide
            label="封面"
            without="没有封面，就显示标题。"
            hasPicture={cover === undefined ? record.coverId !== null : cover !== null}
            picture={cover === undefined ? stored.blob : (cover ?? undefined)}
            onChange={setCover}
          />
        </div>
        <div className="flex min-w-0 flex-1 flex-col gap-3">
          <Remarks error={save.error} theirs={theirs} warnings={record.warnings} />
          <ReadmeField
            record={record}
            value={words.readme}
            error={problems.readme}
            onChange={(readme) => edit({ readme })}
          />
        </div>
      </div>
      <ConfirmDialog
        danger
        open={leaving}
        onOpenChange={setLeaving}
        title="修改还没有保存"
        description="现在离开，刚才的修改会丢失。"
        confirmLabel="放弃修改并离开"
        onConfirm={onClose}
      />
    </Dialog>
  );
}
