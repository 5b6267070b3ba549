import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download, Film, ImageOff } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps, EmptyState, toast } from "../../../design";
import { type Asset, saveFile } from "../../../host";
import { fileNameOf } from "./assets";
import { originalOf } from "./content";

export type Work = { workspaceId: string; asset: Asset };

export function SaveButton({ workspaceId, asset, ...look }: Work & ButtonProps): ReactNode {
  const queries = useQueryClient();
  const name = fileNameOf(asset);
  const save = useMutation({
    async mutationFn() {
      const saved = await saveFile(name, await originalOf(queries, workspaceId, asset));
      if (saved) toast.success(`已保存“${name}”`);
    },
    onError: toast.error,
  });
  return (
    <Button {...look} icon={Download} loading={save.isPending} onClick={() => save.mutate()}>
      保存到电脑
    </Button>
  );
}

/** Stands in for what has arrived, but the web view cannot decode. */
export function CannotShow(work: Work): ReactNode {
  const words =
    work.asset.medium === "video"
      ? {
          icon: Film,
          title: "这里播放不了这个视频",
          description: "这台电脑可能缺少视频解码器。可以把它保存下来，用别的播放器打开。",
        }
      : {
          icon: ImageOff,
          title: "这里显示不了这张图片",
          description: "可以把它保存下来，用别的程序打开。",
        };
  return <EmptyState {...words} action={<SaveButton {...work} />} className="m-auto" />;
}
