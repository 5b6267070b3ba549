import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import {
  Button,
  DialogBody,
  DialogFrame,
  EmptyState,
  ErrorNotice,
  FileInput,
  Running,
} from "../../design";
import { toHostError } from "../../errors";
import { newId } from "../../services";
import { learningApi } from "../client";
import type { LessonRecord } from "../contract";
import { DropZone } from "../parts/DropZone";
import { refusal } from "../parts/files";
import { useStayWarning } from "./useStayWarning";

const BROKE_OFF =
  "上传中断了。请检查网络后重试；如果文件很大，也可能是超过了服务器的上限，请问问管理员。";

/** Saves sending gigabytes of something else. The server checks the rest. */
async function checkSignature(file: File): Promise<void> {
  // A dropped folder cannot be read.
  const start = await file
    .slice(0, 2)
    .text()
    .catch(() => "");
  if (start === "PK") return;
  throw refusal(
    `“${file.name}”不是 ZIP 文件。请把项目文件夹压缩成 ZIP（不是 RAR 或 7z），再上传。`,
  );
}

type UploadDialogProps = {
  /** The project whose archive it replaces. Without one, it makes a draft. */
  replacing?: LessonRecord;
  onUploaded: (record: LessonRecord) => void;
  onClose: () => void;
};

export function UploadDialog({ replacing, onUploaded, onClose }: UploadDialogProps): ReactNode {
  const queries = useQueryClient();
  const input = useRef<HTMLInputElement>(null);
  const stop = useRef<AbortController>(undefined);
  const [sent, setSent] = useState({ done: 0, total: 0 });
  const upload = useMutation({
    async mutationFn({ id, file }: { id: string; file: File }) {
      stop.current = new AbortController();
      const { signal } = stop.current;
      setSent({ done: 0, total: file.size });
      await checkSignature(file);
      return learningApi.upload(id, file, { signal, onProgress: setSent }).catch((thrown) => {
        const error = toHostError(thrown);
        throw error.code === "unreachable" ? { ...error, message: BROKE_OFF } : error;
      });
    },
    onSuccess(record) {
      queries.setQueryData(["lesson", record.id], record);
      onUploaded(record);
    },
    // All of it may have arrived, and only the reply been lost.
    onError: () => void queries.invalidateQueries(),
  });
  useEffect(() => () => stop.current?.abort(), []);
  useStayWarning(upload.isPending);
  const send = (file: File) => upload.mutate({ id: replacing?.id ?? newId(), file });

  const chooser = (
    <DialogBody footer={<Button onClick={onClose}>取消</Button>}>
      {upload.error && (
        <ErrorNotice
          error={upload.error}
          className="mb-4"
          action={
            upload.error.code === "unreachable" && (
              <Button size="sm" onClick={() => upload.mutate(upload.variables)}>
                重试
              </Button>
            )
          }
        />
      )}
      <DropZone label="拖入 ZIP" onDrop={({ files: [file] }) => file && send(file)}>
        <EmptyState
          icon={FileArchive}
          title="把项目的 ZIP 拖到这里"
          description={
            replacing
              ? "标题、简介、封面和项目说明都保持原样。"
              : "里面的 README.md 会成为项目说明，“封面.jpg”或“cover.png”会成为封面。没有也可以，稍后再补。"
          }
          action={
            <Button autoFocus variant="primary" onClick={() => input.current?.click()}>
              选择文件
            </Button>
          }
        />
        <FileInput
          ref={input}
          aria-label="ZIP 文件"
          accept=".zip"
          onFiles={([file]) => send(file)}
        />
      </DropZone>
    </DialogBody>
  );

  return (
    <DialogFrame
      open
      size="md"
      holdsForm={false}
      title={replacing ? "更换 ZIP" : "上传项目"}
      description={
        replacing
          ? "上传完就会生效，原来的 ZIP 不再保留。"
          : "上传后先是草稿，发布之后学生才能看到。"
      }
      onOpenChange={upload.isPending ? undefined : onClose}
    >
      {upload.isPending ? (
        <Running
          {...(sent.done < sent.total
            ? { ...sent, label: "正在上传" }
            : { done: 0, total: 0, label: "正在检查 ZIP" })}
          onCancel={onClose}
        />
      ) : (
        chooser
      )}
    </DialogFrame>
  );
}
