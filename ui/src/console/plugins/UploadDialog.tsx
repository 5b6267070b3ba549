import type { ReactNode } from "react";
import { CopyButton, Fold } from "../../design";
import { pluginsApi, type Sending } from "../client";
import type { ReleaseRecord } from "../contract";
import { FileDialog } from "../parts/FileDialog";
import { refusal } from "../parts/files";

const LARGEST_MB = 8;

const SKILL = `---
name: lab-report
description: 在学生要写或修改实验报告时使用。
metadata:
  title: 实验报告
---

先问清目的和步骤，再帮学生整理。不要编造数据。
`;

const MANIFEST = `{ "id": "science", "name": "科学课", "version": "1.0.0" }`;

/** The server checks the rest. A browser reports these two as a lost connection. */
async function send(file: File, how: Sending): Promise<ReleaseRecord> {
  if (file.size > LARGEST_MB * 2 ** 20) {
    throw refusal(`“${file.name}”超过了 ${LARGEST_MB} MB。请去掉用不到的文件，再上传。`);
  }
  await file.arrayBuffer().catch(() => {
    throw refusal(`读不了“${file.name}”。如果它是文件夹，请先压缩成 ZIP，再上传。`);
  });
  return pluginsApi.upload(file, how);
}

function Example({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <div className="flex items-start justify-between gap-2 rounded-lg border bg-surface p-1.5 pl-3">
      <pre className="whitespace-pre-wrap py-1 font-mono text-ink text-xs">{text}</pre>
      <CopyButton text={text} label={`复制 ${name} 的示例`} />
    </div>
  );
}

type UploadDialogProps = { onUploaded: (record: ReleaseRecord) => void; onClose: () => void };

export function UploadDialog(outcomes: UploadDialogProps): ReactNode {
  return (
    <FileDialog
      title="上传插件"
      description="上传后先是草稿，你读过、发布之后，大家才能看到。"
      wanted={{
        label: "插件文件",
        accept: ".zip,.md,.txt",
        invitation: "把 SKILL.md 或 ZIP 拖到这里",
        hint: `最大 ${LARGEST_MB} MB。改过之后再传一次，就是它的新版本。`,
      }}
      checking="正在检查插件"
      send={send}
      {...outcomes}
    >
      <div className="mt-4">
        <Fold label="怎样写一个插件">
          <div className="mt-2 flex flex-col gap-2 text-ink-soft text-sm">
            <p>
              一个 SKILL.md 就够了：name 用来认出同一个插件，description
              告诉智能体什么时候用它，正文写该怎么做。
            </p>
            <Example name="SKILL.md" text={SKILL} />
            <p>
              要带上模板或图片，就和它一起压缩成 ZIP。有多项技能时，各放在
              skills/技能名/SKILL.md，并在最外层加一个 plugin.json；不写 version 就自动编号。
            </p>
            <Example name="plugin.json" text={MANIFEST} />
          </div>
        </Fold>
      </div>
    </FileDialog>
  );
}
