import type { ReactNode } from "react";
import { Notice } from "../../design";
import type { MuseumImport } from "../contract";
import { Cell, Table } from "../parts/Table";

const NAMED = 3;

export function ImportReport({
  added,
  duplicates,
  problems,
  skipped,
}: MuseumImport & { skipped: string[] }): ReactNode {
  return (
    <>
      <Notice tone={problems.length > 0 ? "warning" : added > 0 ? "success" : "info"}>
        {added > 0 ? `导入了 ${added} 条。` : "没有导入新的提示词。"}
        {duplicates > 0 && `${duplicates} 条已经有了，没有重复导入。`}
        {problems.length > 0 && `有 ${problems.length} 处问题，改好后可以再导入一次。`}
      </Notice>
      {problems.length > 0 && (
        <Table label="导入时的问题" columns={[["位置", "w-48"], ["问题"]]}>
          {problems.map(({ place, message }) => (
            <tr key={place + message}>
              <Cell wrap className="text-sm">
                {place}
              </Cell>
              <Cell soft wrap>
                {message}
              </Cell>
            </tr>
          ))}
        </Table>
      )}
      {skipped.length > 0 && (
        <p className="wrap-anywhere text-ink-muted text-sm">
          有 {skipped.length} 个文件的格式不支持，没有读取：{skipped.slice(0, NAMED).join("、")}
          {skipped.length > NAMED && " 等"}
        </p>
      )}
    </>
  );
}
