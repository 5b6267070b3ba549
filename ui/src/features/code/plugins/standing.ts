// How a plugin stands, in the words of the list, its details and the agent editor.

import type { Plugin } from "../../../host";

export type PluginFrom<Source extends Plugin["source"]> = Extract<Plugin, { source: Source }>;
export type Official = PluginFrom<"official">;
export type Act = NonNullable<Official["missing"]>;

export const actNames: Record<Act, string> = {
  library: "免费获取",
  delivery: "下载到本机",
  project: "在项目中启用",
  assignment: "分配给智能体",
};

export const sourceNames: Record<Plugin["source"], string> = {
  official: "官方",
  local: "本机",
  retained: "项目保留",
};

/** Its id without the source, which is how a package names itself. */
export function slugOf(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}

export function hasUpdate({ installed, latest }: Official): boolean {
  return installed !== null && latest !== null && latest.sha256 !== installed.sha256;
}

export type Standing = { text: string; tone: "idle" | "pending" | "working" | "trouble" };

function officialStanding({ missing, installed, latest }: Official): Standing {
  if (missing === null) return { text: "已生效", tone: "working" };
  if (installed?.withdrawn) return { text: "已下架", tone: "trouble" };
  // It may be withdrawn, or the catalog may be out of reach.
  if (!installed && !latest) return { text: "暂不能下载", tone: "trouble" };
  if (missing === "library") return { text: "未获取", tone: "idle" };
  return { text: `还需${actNames[missing]}`, tone: "pending" };
}

export function standingOf(plugin: Plugin): Standing {
  switch (plugin.source) {
    case "official":
      return officialStanding(plugin);
    case "local":
      if (plugin.setAside) return { text: "出错，已停用", tone: "trouble" };
      return plugin.enabled
        ? { text: "对所有对话生效", tone: "working" }
        : { text: "已停用", tone: "idle" };
    case "retained":
      return { text: "不可用", tone: "trouble" };
  }
}

/** Why an agent that has it would get nothing from it. Null if it would work. */
export function obstacleTo(plugin: Official | PluginFrom<"retained">): string | null {
  if (plugin.source === "retained") return "在服务器上找不到这个插件";
  if (plugin.installed?.withdrawn) return "本机的版本已下架";
  const { missing } = plugin;
  return missing === null || missing === "assignment" ? null : `还没有${actNames[missing]}`;
}
