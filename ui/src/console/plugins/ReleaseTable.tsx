import { CornerDownRight, FileText } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, formatSize, formatWhen, MenuItem } from "../../design";
import type { PluginRecord, ReleaseRecord } from "../contract";
import { Lines } from "../parts/Lines";
import { actionsColumn, Cell, RowButton, RowMenu, Table } from "../parts/Table";
import { offered, STATUSES, titleOf } from "./releases";
import { type ActsOf, useActs } from "./useActs";

type Opens = { onOpen: (releaseId: string) => void };
type RowProps = Opens & { plugin: PluginRecord; record: ReleaseRecord; actsOf: ActsOf };

function ReleaseRow({ plugin, record, actsOf, onOpen }: RowProps): ReactNode {
  const { release, status, uploadedBy } = record;
  const isFirst = plugin.releases[0] === record;
  const isOffered = plugin.releases.length > 1 && offered(plugin.releases) === release;
  const opener = (
    <RowButton aria-label={titleOf(release)} onClick={() => onOpen(release.id)}>
      {release.name}
    </RowButton>
  );
  return (
    <tr className="hover:bg-surface">
      <Cell soft={!isFirst}>
        {isFirst ? (
          <Lines note={release.summary}>{opener}</Lines>
        ) : (
          <div className="flex items-center gap-2">
            <CornerDownRight className="shrink-0 text-ink-muted" />
            {opener}
          </div>
        )}
      </Cell>
      <Cell soft>
        <Lines note={formatSize(release.bytes)}>{release.version}</Lines>
      </Cell>
      <Cell soft>
        <div className="flex items-center gap-1.5">
          <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
          {isOffered && <Badge>当前版本</Badge>}
        </div>
      </Cell>
      <Cell soft>{isFirst && `${plugin.acquiredBy} 人`}</Cell>
      <Cell soft>
        <Lines note={uploadedBy}>{formatWhen(release.createdAt * 1000)}</Lines>
      </Cell>
      <RowMenu name={titleOf(release)}>
        <MenuItem icon={FileText} onClick={() => onOpen(release.id)}>
          查看内容
        </MenuItem>
        {actsOf(plugin, record).map(({ label, icon, danger, run }) => (
          <MenuItem key={label} icon={icon} danger={danger} onClick={run}>
            {label}
          </MenuItem>
        ))}
      </RowMenu>
    </tr>
  );
}

/** A row for each release, with a plugin's earlier ones under its newest. */
export function ReleaseTable({ plugins, onOpen }: Opens & { plugins: PluginRecord[] }): ReactNode {
  const [confirmation, actsOf] = useActs();
  return (
    <div>
      <Table
        label="插件"
        columns={[
          ["插件"],
          ["版本", "w-24"],
          ["状态", "w-40"],
          ["已获取", "w-20"],
          ["上传", "w-32"],
          actionsColumn,
        ]}
      >
        {plugins.flatMap((plugin) =>
          plugin.releases.map((record) => (
            <ReleaseRow key={record.release.id} {...{ plugin, record, actsOf, onOpen }} />
          )),
        )}
      </Table>
      {confirmation}
    </div>
  );
}
