// What is said about an asset, and which ones a list holds.

import { safeFileName } from "../../../download";
import type { Asset } from "../../../host";

export type Kind = "all" | "image" | "video" | "upload";

export const MOST_COMPARED = 4;

export function kindOf(asset: Asset): Kind {
  return asset.taskId === null ? "upload" : asset.medium;
}

/** `assets` are oldest first, as a workspace has them. */
export function newestFirst(assets: Asset[], kind: Kind): Asset[] {
  return assets.filter((asset) => kind === "all" || kindOf(asset) === kind).reverse();
}

/** The works that one task made, this one among them. */
export function batchOf(assets: Asset[], asset: Asset): Asset[] {
  return asset.taskId === null ? [asset] : assets.filter(({ taskId }) => taskId === asset.taskId);
}

export function withIds(assets: Asset[], ids: string[]): Asset[] {
  return ids.flatMap((id) => assets.find((asset) => asset.id === id) ?? []);
}

export function titleOf({ name }: Asset): string {
  return name.replace(/(.)\.(png|jpe?g|webp|gif|mp4)$/i, "$1");
}

/** An upload's own extension may be missing or wrong, and other programs go by it. */
export function fileNameOf(asset: Asset): string {
  const extension = asset.mime.replace(/.*\//, "").replace("jpeg", "jpg");
  return `${safeFileName(titleOf(asset)).replace(/^[.\s]+/, "") || "作品"}.${extension}`;
}
