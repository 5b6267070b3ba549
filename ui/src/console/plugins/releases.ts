import type { PluginRecord, Release } from "../contract";

export const STATUSES = {
  draft: { label: "草稿", tone: "brand" },
  published: { label: "已发布", tone: "success" },
  withdrawn: { label: "已下架", tone: "plain" },
} as const;

export function titleOf({ name, version }: Release): string {
  return `${name} ${version}`;
}

/** As it stands in a sentence. */
export function quoted({ name, version }: Release): string {
  return `“${name}”${version}`;
}

/** The release that users install: the last uploaded of those that are published. */
export function offered(releases: PluginRecord["releases"]): Release | undefined {
  return releases.find(({ status }) => status === "published")?.release;
}

export function afterPublishing({ releases }: PluginRecord, { id }: Release): string {
  const place = releases.findIndex(({ release }) => release.id === id);
  const [newer, older] = [offered(releases.slice(0, place)), offered(releases.slice(place + 1))];
  if (newer) return `已经发布了更晚上传的 ${newer.version}，发布这个版本后，大家安装的仍是那一个。`;
  if (older) return `发布后它会接替${quoted(older)}，已经安装的人可以自己更新。`;
  return "发布后，大家就能在 Makelore 的“插件”页免费获取它。";
}

export function afterWithdrawing({ releases }: PluginRecord, { id }: Release): string {
  const other = offered(releases.filter(({ release }) => release.id !== id));
  const instead = other
    ? `装了它的人可以在“插件”页改用 ${other.version}。`
    : "它没有别的已发布版本，其他人也不能再获取。";
  return `各台电脑连上服务器后，这个版本就不再生效。${instead}项目里的设置和数据都会保留，重新发布即可恢复。`;
}
