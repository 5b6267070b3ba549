import type { ReactNode } from "react";
import {
  Button,
  ErrorDetail,
  ErrorNotice,
  formatWhen,
  Notice,
  Row,
  Rows,
  RowText,
  Switch,
} from "../../../../design";
import { call } from "../../../../host";
import { Removal } from "../Removal";
import type { PluginFrom } from "../standing";
import { useChange } from "./useChange";

export function LocalDetail({ plugin }: { plugin: PluginFrom<"local"> }): ReactNode {
  const { id: pluginId, name, version, origin, installedAt, enabled, setAside } = plugin;
  const enable = useChange("plugins.enableOnDevice");
  const tryAgain = (
    <Button
      size="sm"
      loading={enable.pending}
      onClick={() => enable.run({ pluginId, enabled: true })}
    >
      重新启用
    </Button>
  );
  return (
    <div className="flex flex-col gap-3">
      {setAside && (
        <Notice tone="warning" action={tryAgain}>
          <p className="whitespace-pre-line">{setAside.message}</p>
          {setAside.detail && <ErrorDetail detail={setAside.detail} />}
        </Notice>
      )}
      {enable.error && <ErrorNotice error={enable.error} />}
      <Rows>
        <li>
          <Switch
            checked={enabled && !setAside}
            onCheckedChange={(enabled) => enable.run({ pluginId, enabled })}
            className="px-4 py-2.5"
          >
            <RowText
              label="在这台电脑上启用"
              description="对所有账号、所有项目的对话生效，不用分配。"
            />
          </Switch>
        </li>
        <Row label="来源" description={origin} />
        <Row
          label={version ? `${version} 版` : "已安装"}
          description={`${formatWhen(installedAt)} 安装。想更新，就请智能体再装一次。`}
        >
          <Removal
            label="从本机移除"
            title={`从本机移除“${name}”？`}
            description="它的文件会被删除，所有对话都不能再用它。想再用，要在对话里请智能体重新安装。"
            onConfirm={() => call("plugins.remove", { pluginId })}
          />
        </Row>
      </Rows>
    </div>
  );
}
