import { Images, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button, Dialog, IconButton, Notice, Spinner } from "../../../design";
import type { DesignValue, Medium, Workspace } from "../../../host";
import { PictureButton } from "../../composing";
import { attachFirst } from "../actions";
import { titleOf } from "../fields";
import { useStudio, useView } from "../state/context";
import { Unknown } from "../Unknown";
import { WorkThumbnail, WorkTile, workTitle } from "../works";
import { reveal } from "./reveal";

type ReferenceProps = {
  workspace: Workspace;
  medium: Medium;
  value: DesignValue | null;
  onChange: (assetId: string | null) => void;
  onOpen: (assetId: string) => void;
};

/** An image's reference, or a video's first frame. */
export function Reference({
  workspace,
  medium,
  value,
  onChange,
  onOpen,
}: ReferenceProps): ReactNode {
  const studio = useStudio();
  const uploading = useView((view) => view.uploading);
  const [choosing, setChoosing] = useState(false);
  const title = titleOf("reference", medium);
  const pictures = workspace.assets.filter((asset) => asset.medium === "image").reverse();
  const chosen = pictures.find(({ id }) => id === value);
  const video = medium === "video";

  // Messages and quotes wait for the picture, so the reason must be in view.
  useEffect(() => {
    if (uploading?.unknown) reveal("reference");
  }, [uploading]);

  function choose(assetId: string): void {
    studio.dropUpload();
    onChange(assetId);
    setChoosing(false);
  }

  return (
    <div className="my-1 ml-2 flex flex-col gap-2">
      {chosen && (
        <div className="flex items-center gap-2.5">
          <div className="size-14 shrink-0">
            <WorkTile workspace={workspace} asset={chosen} onOpen={() => onOpen(chosen.id)} />
          </div>
          <div className="min-w-0 flex-1">
            <p className="truncate">{workTitle(chosen)}</p>
            <p className="text-ink-muted text-xs">
              {video ? "视频从这一帧开始" : "在这张图的基础上生成"}
            </p>
          </div>
          <IconButton icon={X} label={`去掉${title}`} size="sm" onClick={() => onChange(null)} />
        </div>
      )}
      {video && chosen?.firstFrameProblem && (
        <Notice tone="warning">{chosen.firstFrameProblem}</Notice>
      )}
      {uploading?.unknown && (
        <Unknown
          cause={uploading.unknown}
          onRetry={() => studio.attach(uploading.file, uploading.assetId)}
          onGiveUp={studio.dropUpload}
        >
          {`还不知道 ${uploading.file.name} 有没有传上去。`}
        </Unknown>
      )}
      {uploading && !uploading.unknown && (
        <p role="status" className="flex items-center gap-1.5 text-ink-muted">
          <Spinner />
          <span className="truncate">正在上传 {uploading.file.name}</span>
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        <PictureButton worded label="上传图片" onFiles={(files) => attachFirst(studio, files)} />
        {pictures.length > 0 && (
          <Button size="sm" icon={Images} onClick={() => setChoosing(true)}>
            从项目里选
          </Button>
        )}
      </div>
      <Dialog
        open={choosing}
        onOpenChange={setChoosing}
        size="lg"
        title={`选择${title}`}
        description="这个项目里生成和上传的图片，新的在前。"
      >
        <ul className="grid grid-cols-5 gap-3 pt-1">
          {pictures.map((asset) => (
            <li key={asset.id} className="min-w-0 text-xs">
              <button
                type="button"
                aria-label={`选用 ${workTitle(asset)}`}
                aria-pressed={asset === chosen}
                onClick={() => choose(asset.id)}
                className="relative block aspect-square w-full rounded-xl ring-brand ring-offset-2 transition-shadow hover:shadow-raised aria-pressed:ring-2"
              >
                <WorkThumbnail workspace={workspace} asset={asset} />
              </button>
              <p className="mt-1 truncate text-ink-muted">{workTitle(asset)}</p>
              {video && asset.firstFrameProblem && (
                <p title={asset.firstFrameProblem} className="text-warning">
                  不能用作首帧
                </p>
              )}
            </li>
          ))}
        </ul>
      </Dialog>
    </div>
  );
}
