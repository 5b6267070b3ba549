import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { type MouseEvent, type ReactNode, useRef, useState, type WheelEvent } from "react";
import { LoadFailed, Loading, useObjectUrl } from "../../../design";
import type { Asset } from "../../../host";
import { contentQuery } from "../../pictures";
import { titleOf } from "./assets";
import { assetSource } from "./content";
import { CannotShow } from "./saving";
import type { Zoom } from "./useZoom";
import { actualSize, FIT, isZoomed, type Point, pan, place, scaleOf, zoomBy } from "./zoom";

/** From this scale on, the user wants to see the pixels themselves. */
const CRISP_SCALE = 4;

function fromCentre({ currentTarget, clientX, clientY }: MouseEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
}

function wheelFactor({ deltaY, deltaMode, ctrlKey }: WheelEvent): number {
  const pixels = deltaMode === 0 ? deltaY : deltaY * 32;
  // A pinch on a touchpad arrives as small turns with Control held.
  return 2 ** Math.max(-0.5, Math.min(0.5, -pixels / (ctrlKey ? 80 : 320)));
}

/** A pinch would zoom the whole page, and React's own wheel listeners cannot prevent that. */
function keepWheel(element: HTMLElement | null): void {
  element?.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
}

type PictureProps = { workspaceId: string; asset: Asset; zoom: Zoom };

/** Fills its box. The thumbnail stands in until the picture itself has arrived. */
export function Picture({ workspaceId, asset, zoom }: PictureProps): ReactNode {
  const original = useQuery(contentQuery(assetSource(workspaceId, asset, false)));
  const small = useQuery({
    ...contentQuery(assetSource(workspaceId, asset, true)),
    enabled: asset.hasThumbnail && original.isPending,
  });
  const originalUrl = useObjectUrl(original.data);
  const smallUrl = useObjectUrl(small.data);
  const url = originalUrl ?? smallUrl;
  const [brokenUrl, setBrokenUrl] = useState<string>();
  const grip = useRef<Point | null>(null);
  const { view, setView } = zoom;
  const frame = zoom.frameOf(asset);

  if (original.isError)
    return <LoadFailed error={original.error} onRetry={original.refetch} className="m-auto" />;
  if (originalUrl && originalUrl === brokenUrl)
    return <CannotShow workspaceId={workspaceId} asset={asset} />;
  if (!url || !frame) return <Loading />;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the viewer has keys and buttons for all of this.
    <div
      ref={keepWheel}
      className={clsx(
        "absolute inset-0 touch-none select-none overflow-hidden",
        isZoomed(view) && "cursor-grab active:cursor-grabbing",
      )}
      onWheel={(event) => {
        const [factor, at] = [wheelFactor(event), fromCentre(event)];
        setView((before) => zoomBy(before, frame, factor, at));
      }}
      onDoubleClick={(event) =>
        setView(isZoomed(view) ? FIT : actualSize(view, frame, fromCentre(event)))
      }
      onPointerDown={(event) => {
        if (event.button !== 0 || !event.isPrimary) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = { x: event.clientX, y: event.clientY };
      }}
      onPointerMove={({ clientX: x, clientY: y, isPrimary }) => {
        if (!grip.current || !isPrimary) return;
        const by = { x: x - grip.current.x, y: y - grip.current.y };
        grip.current = { x, y };
        setView((before) => pan(before, frame, by));
      }}
      onLostPointerCapture={() => {
        grip.current = null;
      }}
    >
      <img
        src={url}
        alt={titleOf(asset)}
        aria-busy={!originalUrl}
        draggable={false}
        style={place(view, frame)}
        className={clsx(
          "checkered absolute max-w-none",
          scaleOf(view, frame) >= CRISP_SCALE && "[image-rendering:pixelated]",
        )}
        onError={() => setBrokenUrl(url)}
      />
    </div>
  );
}
