import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download, FolderInput } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, Dialog, EmptyState, ErrorNotice, FileInput, Progress } from "../../design";
import { downloadInBrowser } from "../../download";
import { museumApi } from "../client";
import { DropZone } from "../parts/DropZone";
import { csvFile } from "../parts/files";
import { ImportReport } from "./ImportReport";
import { type Chosen, fromDrop, fromInput, pack } from "./packing";

const TEMPLATE = [
  "标题,提示词,媒介,场景,风格,主体,作者,来源,许可证,图片,素材授权",
  "窗台上的猫,为班级周刊画一张封面：橘猫趴在窗台上晒太阳。水彩，暖黄配浅绿，上方留给刊名。,图片,海报板报,水彩,动物,王老师,美术课,仅限本校教学使用,,",
];

const FORMATS = [
  [
    "表格",
    "Excel、WPS 或 CSV，一行一条，只有“提示词”一列是必需的。要配图，就在“图片”一列写上文件名，把图片和表格放进同一个文件夹；贴在表格里的图片读不到。",
  ],
  ["文本", "一条一个 TXT 文件，文件名就是标题。“猫.txt”旁边的“猫.png”就是它的配图。"],
  ["JSON", "由对象组成的数组，键名和表格的列名相同。"],
];

function Chooser({ onChosen }: { onChosen: (chosen: Promise<Chosen[]>) => void }): ReactNode {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const onFiles = (chosen: File[]) => onChosen(Promise.resolve(fromInput(chosen)));
  return (
    <>
      <DropZone label="拖入提示词" onDrop={(dropped) => onChosen(fromDrop(dropped))}>
        <EmptyState
          icon={FolderInput}
          title="把文件夹、ZIP 或表格拖到这里"
          description="一次最多 1000 条、100 MB，已经有的不会重复导入。"
          action={
            <>
              <Button variant="primary" onClick={() => files.current?.click()}>
                选择文件
              </Button>
              <Button onClick={() => folder.current?.click()}>选择文件夹</Button>
            </>
          }
        />
        <FileInput ref={files} multiple aria-label="要导入的文件" onFiles={onFiles} />
        <FileInput
          ref={(input) => {
            folder.current = input;
            if (input) input.webkitdirectory = true;
          }}
          aria-label="要导入的文件夹"
          onFiles={onFiles}
        />
      </DropZone>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2 text-sm">
        {FORMATS.map(([name, rule]) => (
          <div key={name} className="contents">
            <dt className="font-medium">{name}</dt>
            <dd className="text-ink-soft">{rule}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

type ImportDialogProps = { onAdded: () => void; onClose: () => void };

export function ImportDialog({ onAdded, onClose }: ImportDialogProps): ReactNode {
  const queries = useQueryClient();
  const [stop] = useState(() => new AbortController());
  const run = useMutation({
    async mutationFn(chosen: Promise<Chosen[]>) {
      const { file, skipped } = await pack(await chosen);
      return { ...(await museumApi.import(file, stop.signal)), skipped };
    },
    onSuccess: ({ added }) => added > 0 && onAdded(),
    // Some may have arrived before it broke off.
    onError: () => void queries.invalidateQueries({ queryKey: ["exhibits"] }),
  });

  function close(): void {
    stop.abort();
    onClose();
  }

  const footer = run.isSuccess ? (
    <>
      <Button onClick={run.reset}>继续导入</Button>
      <Button autoFocus variant="primary" onClick={close}>
        {run.data.added > 0 ? "去审核" : "完成"}
      </Button>
    </>
  ) : (
    <>
      <Button
        variant="ghost"
        icon={Download}
        className="mr-auto -ml-3"
        onClick={() => downloadInBrowser("提示词模板.csv", csvFile(TEMPLATE))}
      >
        下载表格模板
      </Button>
      <Button onClick={close}>取消</Button>
    </>
  );

  return (
    <Dialog
      open
      size="md"
      title="导入提示词"
      description="导入的提示词先进入待审核，发布之后学生才能看到。"
      onOpenChange={run.isPending ? undefined : close}
      footer={footer}
    >
      <div className="flex flex-col gap-4">
        {run.error && <ErrorNotice error={run.error} />}
        {run.isPending && <Progress label="正在导入" value={null} detail="图片多时要等一会儿" />}
        {run.isSuccess && <ImportReport {...run.data} />}
        {(run.isIdle || run.isError) && <Chooser onChosen={run.mutate} />}
      </div>
    </Dialog>
  );
}
