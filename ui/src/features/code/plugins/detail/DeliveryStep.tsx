import type { ReactNode } from "react";
import { Button, ErrorNotice, formatSize } from "../../../../design";
import { call } from "../../../../host";
import { Removal } from "../Removal";
import { actNames, hasUpdate, type Official } from "../standing";
import { Step } from "./Step";
import { useChange } from "./useChange";

function noteOn({ installed, latest, inLibrary }: Official): string {
  if (installed) {
    return `本机是 ${installed.version} 版，${installed.withdrawn ? "已下架" : "签名已核对"}。`;
  }
  if (!latest) return "没有可以下载的版本。";
  return `${latest.version} 版，${formatSize(latest.bytes)}。${inLibrary ? "" : "获取之后才能下载。"}`;
}

/** The second act, and what follows from it: updating, rolling back and removing. */
export function DeliveryStep({ plugin }: { plugin: Official }): ReactNode {
  const { id: pluginId, name, inLibrary, installed, latest, previous, missing } = plugin;
  const deliver = useChange("plugins.deliver");
  const rollBack = useChange("plugins.rollBack");

  const download = (label: string) => (
    <Button
      size="sm"
      variant={missing === "delivery" ? "primary" : "secondary"}
      disabled={!inLibrary}
      loading={deliver.pending}
      onClick={() => deliver.run({ pluginId })}
    >
      {label}
    </Button>
  );
  const removal = (
    <Removal
      label="从本机移除"
      title={`从本机移除“${name}”？`}
      description={`下载的各个版本都会删除，它在这台电脑上不再生效。插件库、项目的启用和分配都会保留。${
        latest ? "" : "现在没有可用的版本，移除后不能再下载。"
      }`}
      onConfirm={() => call("plugins.remove", { pluginId })}
    />
  );
  // After a rollback the previous version is the latest, which updating already offers.
  const earlier = previous && !previous.withdrawn && previous.sha256 !== latest?.sha256;

  return (
    <Step
      act="delivery"
      missing={missing}
      done={installed !== null && !installed.withdrawn}
      note={noteOn(plugin)}
      control={installed ? removal : latest && download(actNames.delivery)}
      error={deliver.error}
    >
      <div className="flex flex-wrap gap-2 empty:hidden">
        {hasUpdate(plugin) &&
          download(`${installed?.withdrawn ? "改用" : "更新到"} ${latest?.version}`)}
        {earlier && (
          <Button size="sm" loading={rollBack.pending} onClick={() => rollBack.run({ pluginId })}>
            回退到 {previous.version}
          </Button>
        )}
      </div>
      {rollBack.error && <ErrorNotice error={rollBack.error} />}
    </Step>
  );
}
