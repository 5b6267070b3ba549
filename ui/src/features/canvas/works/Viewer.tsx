import { clsx } from "clsx";
import { ChevronLeft, ChevronRight, Columns2, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { BareDialog, Button, IconButton, togglePlaying } from "../../../design";
import type { Asset, Workspace } from "../../../host";
import { batchOf, titleOf, withIds } from "./assets";
import { Details, type WorkActions } from "./Details";
import { moveFor } from "./keys";
import { Pane, ZoomControls } from "./Stage";
import { useZoom, type Zoom } from "./useZoom";
import { FIT } from "./zoom";

type ComparedProps = {
  workspaceId: string;
  assets: Asset[];
  zoom: Zoom;
  onPick: (asset: Asset) => void;
};

function Compared({ workspaceId, assets, zoom, onPick }: ComparedProps): ReactNode {
  const wide = assets.every(({ width, height }) => !width || !height || width > height);
  const columns = wide && assets.length > 2 ? "grid-cols-2" : "auto-cols-fr grid-flow-col";
  return (
    <div className={clsx("grid min-w-0 flex-1 auto-rows-fr gap-px bg-line", columns)}>
      {assets.map((asset) => (
        <figure key={asset.id} className="flex min-h-0 min-w-0 flex-col-reverse bg-canvas">
          <figcaption className="flex h-10 shrink-0 items-center justify-center gap-2 px-3 text-sm">
            <span className="truncate">{titleOf(asset)}</span>
            <Button size="sm" onClick={() => onPick(asset)}>
              选这件
            </Button>
          </figcaption>
          <Pane workspaceId={workspaceId} asset={asset} zoom={zoom} alone={false} />
        </figure>
      ))}
    </div>
  );
}

type Common = { workspace: Workspace; actions: WorkActions; onClose: () => void };

type LightboxProps = Common & {
  /** What it opens with: one work, or several to compare. */
  opened: string[];
  /** What previous and next go through. */
  order: Asset[];
};

export function Lightbox({ workspace, opened, order, actions, onClose }: LightboxProps): ReactNode {
  const [ids, setIds] = useState(opened);
  const zoom = useZoom();
  const stage = useRef<HTMLElement>(null);
  const shown = withIds(workspace.assets, ids);
  const [first] = shown;
  if (!first) return null;

  const single = shown.length === 1;
  const position = order.findIndex(({ id }) => id === first.id);
  const turnable = single && position >= 0 && order.length > 1;
  const batch = batchOf(workspace.assets, first);
  const frame = shown.map(zoom.frameOf).find((each) => each !== null) ?? null;

  function show(assets: Asset[]): void {
    setIds(assets.map(({ id }) => id));
    zoom.setView(FIT);
  }

  /** For a button that is gone once it has been pressed. */
  function showAndFocus(assets: Asset[]): void {
    show(assets);
    stage.current?.focus();
  }

  function turn(by: number): void {
    const next = order.at((position + by) % order.length);
    if (turnable && next) show([next]);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const { key, target, currentTarget } = event;
    // React bubbles keys here from the dialogs above this one.
    const inside = target instanceof Node && currentTarget.contains(target);
    if (!inside || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === " " && !(target instanceof HTMLButtonElement)) {
      for (const video of currentTarget.querySelectorAll("video")) togglePlaying(video);
    }
    const move = moveFor(key, zoom.view, frame);
    if (!move) return;
    event.preventDefault();
    if ("view" in move) zoom.setView(move.view);
    else turn(move.turn);
  }

  return (
    <BareDialog
      open
      full
      title={single ? "查看作品" : "对比作品"}
      onOpenChange={onClose}
      onKeyDown={onKeyDown}
    >
      <div className="absolute inset-0 flex">
        <div className="flex min-w-0 flex-1 flex-col">
          <section
            ref={stage}
            aria-label="画面"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys that zoom, pan and play start here.
            tabIndex={0}
            className="peer flex min-h-0 flex-1 outline-none"
          >
            {single ? (
              <Pane workspaceId={workspace.id} asset={first} zoom={zoom} alone />
            ) : (
              <Compared
                workspaceId={workspace.id}
                assets={shown}
                zoom={zoom}
                onPick={(asset) => showAndFocus([asset])}
              />
            )}
          </section>
          <div className="grid h-12 shrink-0 grid-cols-[1fr_auto_1fr] items-center gap-2 border-t px-3 text-ink-muted text-sm peer-focus-visible:border-brand peer-focus-visible:shadow-[0_-1px_var(--color-brand)]">
            <div className="flex items-center gap-0.5">
              {turnable && (
                <>
                  <IconButton icon={ChevronLeft} label="上一件" onClick={() => turn(-1)} />
                  <span className="min-w-12 text-center tabular-nums">
                    {position + 1} / {order.length}
                  </span>
                  <IconButton icon={ChevronRight} label="下一件" onClick={() => turn(1)} />
                </>
              )}
              {!single && frame && <span className="px-2">缩放和拖动时，每张图都会跟着动</span>}
            </div>
            <div>{frame && <ZoomControls zoom={zoom} frame={frame} />}</div>
            <div className="flex justify-end">
              {single && batch.length > 1 && (
                <Button
                  size="sm"
                  variant="ghost"
                  icon={Columns2}
                  onClick={() => showAndFocus(batch)}
                >
                  对比同批的 {batch.length} 张
                </Button>
              )}
            </div>
          </div>
        </div>
        {single && (
          <Details workspaceId={workspace.id} asset={first} actions={actions} onDone={onClose} />
        )}
        <IconButton
          icon={X}
          label="关闭"
          variant={single ? "ghost" : "secondary"}
          className="absolute top-4 right-4"
          onClick={onClose}
        />
      </div>
    </BareDialog>
  );
}

/** Mounted while it is open. Previous and next follow the order in which works were made. */
export function Viewer({ assetId, ...common }: Common & { assetId: string }): ReactNode {
  return <Lightbox key={assetId} {...common} opened={[assetId]} order={common.workspace.assets} />;
}
