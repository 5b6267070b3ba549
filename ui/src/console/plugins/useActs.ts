import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Eye, EyeOff, type LucideIcon, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "../../design";
import { pluginsApi } from "../client";
import type { PluginRecord, Release, ReleaseRecord } from "../contract";
import { useConfirm } from "../parts/useConfirm";
import { afterWithdrawing, quoted } from "./releases";

type Act = { label: string; icon: LucideIcon; danger: boolean; pending?: boolean; run: () => void };
export type ActsOf = (plugin: PluginRecord, record: ReleaseRecord) => Act[];

/** What can be done to a release, the main act first, and the dialog in which some of them ask. */
export function useActs(onDone?: () => void): [confirmation: ReactNode, actsOf: ActsOf] {
  const queries = useQueryClient();
  const [confirmation, ask] = useConfirm();

  async function attempt(change: Promise<unknown>, news: string): Promise<void> {
    await change.catch((error) => {
      // Another administrator may have changed it.
      void queries.invalidateQueries({ queryKey: ["plugins"] });
      throw error;
    });
    toast.success(news);
    onDone?.();
  }

  const publishing = useMutation({
    mutationFn: (release: Release) =>
      attempt(pluginsApi.setPublished(release.id, true), `已发布${quoted(release)}`),
    onError: (error) => toast.error(error),
  });

  const actsOf: ActsOf = (plugin, { release, status }) => {
    const name = quoted(release);
    const publish: Act = {
      label: status === "draft" ? "发布" : "重新发布",
      icon: Eye,
      danger: false,
      pending: publishing.isPending,
      run: () => publishing.mutate(release),
    };
    const withdraw = () =>
      ask({
        title: `下架${name}？`,
        description: afterWithdrawing(plugin, release),
        confirmLabel: "下架",
        danger: true,
        onConfirm: () => attempt(pluginsApi.setPublished(release.id, false), `已下架${name}`),
      });
    const discard = () =>
      ask({
        title: `丢弃${name}？`,
        description: "这份草稿和它的文件会从服务器上删除。它从未发布过，不影响任何人。",
        confirmLabel: "丢弃",
        danger: true,
        onConfirm: () => attempt(pluginsApi.discard(release.id), `已丢弃${name}`),
      });
    return {
      draft: [publish, { label: "丢弃草稿", icon: Trash2, danger: true, run: discard }],
      published: [{ label: "下架", icon: EyeOff, danger: true, run: withdraw }],
      withdrawn: [publish],
    }[status];
  };
  return [confirmation, actsOf];
}
