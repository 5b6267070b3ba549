import { useMutation } from "@tanstack/react-query";
import { Download, FileSpreadsheet } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, EmptyState, ErrorNotice, FileInput, Page } from "../../design";
import { downloadInBrowser } from "../../download";
import { api } from "../client";
import { DropZone } from "../parts/DropZone";
import { csvFile, refusal } from "../parts/files";
import { Cell, Table } from "../parts/Table";
import { Preview } from "./Preview";

const LARGEST_FILE = 5 << 20;

const COLUMNS = [
  ["姓名", "只有这一列也可以导入。"],
  ["学号", "用作登录的用户名。没有这一列，就用姓名登录。"],
  ["班级", "还没有的班级会自动建好。教师可以写多个，用顿号隔开。"],
  ["身份", "“学生”或“教师”，不写就是学生。"],
  ["手机号", "用于短信登录。"],
];

const EXAMPLE = [
  "姓名,学号,班级,手机号,身份",
  "张三,20260101,七年级1班,,学生",
  "李四,20260201,七年级2班,,学生",
  "王老师,wanglaoshi,七年级1班、七年级2班,,教师",
];

function Chooser({
  reading,
  onFile,
}: {
  reading: boolean;
  onFile: (file: File) => void;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <DropZone label="拖入名单" onDrop={({ files: [file] }) => file && onFile(file)}>
      <EmptyState
        icon={FileSpreadsheet}
        title="把名单拖到这里"
        description="Excel、WPS 表格或 CSV 都可以，标题行和空行不用删。"
        action={
          <>
            <Button variant="primary" loading={reading} onClick={() => input.current?.click()}>
              选择文件
            </Button>
            <Button
              icon={Download}
              onClick={() => downloadInBrowser("名单示例.csv", csvFile(EXAMPLE))}
            >
              下载示例
            </Button>
          </>
        }
      />
      <FileInput
        ref={input}
        aria-label="名单文件"
        accept=".xlsx,.xls,.csv,.tsv,.txt"
        onFiles={([file]) => onFile(file)}
      />
    </DropZone>
  );
}

export function RosterPage(): ReactNode {
  const read = useMutation({
    async mutationFn(file: File) {
      // The server would hang up before a browser has read why.
      if (file.size > LARGEST_FILE) {
        throw refusal("这个文件超过了 5 MB。请删掉照片和用不到的工作表，再试一次。");
      }
      return api.previewRoster(file);
    },
  });
  if (read.isSuccess) {
    return <Preview fileName={read.variables.name} roster={read.data} onDiscard={read.reset} />;
  }
  return (
    <Page wide title="导入名单" description="一次为全班或全校建好账号。先预览，确认之后才会导入。">
      {read.error && <ErrorNotice error={read.error} />}
      <Chooser reading={read.isPending} onFile={read.mutate} />
      <Table label="名单里可以有的列" columns={[["名单里可以有的列", "w-44"], ["说明"]]}>
        {COLUMNS.map(([heading, meaning]) => (
          <tr key={heading}>
            <Cell>{heading}</Cell>
            <Cell soft>{meaning}</Cell>
          </tr>
        ))}
      </Table>
    </Page>
  );
}
