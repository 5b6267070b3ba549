import type { QueryClient } from "@tanstack/react-query";
import { type Asset, download } from "../../../host";
import { contentQuery, type Source } from "../../pictures";

export function assetSource(workspaceId: string, asset: Asset, thumbnail: boolean): Source {
  const request = { workspaceId, assetId: asset.id, thumbnail };
  return {
    key: ["canvas.asset", request],
    mime: thumbnail ? "image/jpeg" : asset.mime,
    read: () => download("canvas.asset", request),
    small: thumbnail,
  };
}

export function originalOf(queries: QueryClient, workspaceId: string, asset: Asset): Promise<Blob> {
  return queries.fetchQuery(contentQuery(assetSource(workspaceId, asset, false)));
}
