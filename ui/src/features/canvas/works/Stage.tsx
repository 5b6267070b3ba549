import { useQuery } from "@tanstack/react-query";
import { Scan, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  IconButton,
  LoadFailed,
  Loading,
  Tooltip,
  useObjectUrl,
  VideoPlayer,
} from "../../../design";
import { contentQuery } from "../../pictures";
import { titleOf } from "./assets";
import { assetSource } from "./content";
import { ZOOM_STEP } from "./keys";
import { Picture } from "./Picture";
import { CannotShow, type Work } from "./saving";
import type { Zoom } from "./useZoom";
import { actualSize, FIT, type Frame, scaleOf, zoomBy } from "./zoom";

function Video({ workspaceId, asset, autoPlay }: Work & { autoPlay: boolean }): ReactNode {
  const content = useQuery(contentQuery(assetSource(workspaceId, asset, false)));
  const url = useObjectUrl(content.data);
  const [unplayable, setUnplayable] = useState(false);
  if (content.isError)
    return <LoadFailed error={content.error} onRetry={content.refetch} className="m-auto" />;
  if (unplayable) return <CannotShow workspaceId={workspaceId} asset={asset} />;
  if (!url) return <Loading label="正在加载视频" />;
  return (
    <div className="absolute inset-4">
      <VideoPlayer
        url={url}
        name={titleOf(asset)}
        autoPlay={autoPlay}
        onUnplayable={() => setUnplayable(true)}
      />
    </div>
  );
}

type PaneProps = Work & { zoom: Zoom; alone: boolean };

export function Pane({ zoom, alone, ...work }: PaneProps): ReactNode {
  return (
    <div ref={zoom.measure} className="relative flex min-h-0 min-w-0 flex-1 bg-hover">
      {work.asset.medium === "video" ? (
        <Video key={work.asset.id} {...work} autoPlay={alone} />
      ) : (
        <Picture key={work.asset.id} {...work} zoom={zoom} />
      )}
    </div>
  );
}

/** `frame` is that of the picture whose scale is shown. */
export function ZoomControls({ zoom, frame }: { zoom: Zoom; frame: Frame }): ReactNode {
  const { view, setView } = zoom;
  const step = (factor: number) => () => setView(zoomBy(view, frame, factor));
  return (
    <div className="flex items-center gap-0.5">
      <IconButton icon={ZoomOut} label="缩小（-）" onClick={step(1 / ZOOM_STEP)} />
      <output aria-label="缩放比例" className="w-12 text-center text-ink-soft text-sm tabular-nums">
        {Math.round(scaleOf(view, frame) * 100)}%
      </output>
      <IconButton icon={ZoomIn} label="放大（+）" onClick={step(ZOOM_STEP)} />
      <IconButton icon={Scan} label="适合窗口（0）" onClick={() => setView(FIT)} />
      <Tooltip content="按 100% 显示（1）">
        <Button size="sm" variant="ghost" onClick={() => setView(actualSize(view, frame))}>
          原始大小
        </Button>
      </Tooltip>
    </div>
  );
}
