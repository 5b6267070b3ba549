import { Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Asset, Workspace } from "../../../host";
import { LazyPicture } from "../../pictures";
import { titleOf } from "./assets";
import { assetSource } from "./content";

type ThumbnailProps = { workspace: Pick<Workspace, "id">; asset: Asset };

/** Fills its box. It is only a picture, for use inside a button of one's own. */
export function WorkThumbnail({ workspace, asset }: ThumbnailProps): ReactNode {
  return (
    <span className="absolute inset-0 overflow-hidden rounded-[inherit]">
      <LazyPicture source={assetSource(workspace.id, asset, asset.hasThumbnail)} />
      {asset.medium === "video" && (
        <span className="absolute bottom-2 left-2 grid size-7 place-items-center rounded-full bg-ink/65 text-canvas">
          <Play className="size-3.5 fill-current" />
        </span>
      )}
      {/* A white picture still has an edge. */}
      <span className="absolute inset-0 rounded-[inherit] ring-1 ring-ink/8 ring-inset" />
    </span>
  );
}

export const tileStyle =
  "relative block size-full rounded-xl transition-shadow hover:shadow-raised";

type TileProps = ThumbnailProps & { onOpen: (asset: Asset) => void };

export function WorkTile({ workspace, asset, onOpen }: TileProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={`查看${asset.medium === "video" ? "视频" : "图片"} ${titleOf(asset)}`}
      className={tileStyle}
      onClick={() => onOpen(asset)}
    >
      <WorkThumbnail workspace={workspace} asset={asset} />
    </button>
  );
}
