import { useQuery, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toHostError } from "../../errors";
import { aboutQuery, learningApi, type Sending } from "../client";
import type { LessonRecord } from "../contract";
import { FileDialog } from "../parts/FileDialog";
import { refusal } from "../parts/files";

const BROKE_OFF = "上传中断了。请检查网络后重试；如果总是这样，请问问管理员。";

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

function describeLimit(megabytes: number): string {
  return megabytes % 1024 === 0 ? `${megabytes / 1024} GB` : `${megabytes} MB`;
}

function checkSize(file: File, megabytes: number): void {
  if (file.size <= megabytes * 1024 ** 2) return;
  throw refusal(
    `“${file.name}”超过了 ${describeLimit(megabytes)}。请去掉不需要的文件，或请管理员调高服务器的上限。`,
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
  const limit = useQuery(aboutQuery).data?.learningUploadMb;
  const most = limit === undefined ? "" : `最大 ${describeLimit(limit)}。`;

  async function send(file: File, how: Sending, id: string): Promise<LessonRecord> {
    await checkSignature(file);
    checkSize(file, (await queries.fetchQuery(aboutQuery)).learningUploadMb);
    const record = await learningApi.upload(replacing?.id ?? id, file, how).catch((thrown) => {
      const error = toHostError(thrown);
      throw error.code === "unreachable" ? { ...error, message: BROKE_OFF } : error;
    });
    queries.setQueryData(["lesson", record.id], record);
    return record;
  }

  return (
    <FileDialog
      title={replacing ? "更换 ZIP" : "上传项目"}
      description={
        replacing
          ? "上传完就会生效，原来的 ZIP 不再保留。"
          : "上传后先是草稿，发布之后学生才能看到。"
      }
      wanted={{
        label: "ZIP 文件",
        accept: ".zip",
        invitation: "把项目的 ZIP 拖到这里",
        hint: replacing
          ? `${most}标题、简介、封面和项目说明都保持原样。`
          : `${most}里面的 README.md 会成为项目说明，“封面.jpg”会成为封面；没有也可以，稍后再补。`,
      }}
      checking="正在检查 ZIP"
      send={send}
      onUploaded={onUploaded}
      onClose={onClose}
    />
  );
}
