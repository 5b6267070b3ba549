import { clsx } from "clsx";
import { Columns2, Images } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, Button, EmptyState, type Segment, Segmented, toast } from "../../../design";
import type { Asset, Workspace } from "../../../host";
import { type Kind, kindOf, MOST_COMPARED, newestFirst, titleOf } from "./assets";
import type { WorkActions } from "./Details";
import { Lightbox } from "./Viewer";
import { tileStyle, WorkThumbnail, WorkTile } from "./WorkTile";

const kinds: Segment<Kind>[] = [
  { value: "all", label: "全部" },
  { value: "image", label: "图片" },
  { value: "video", label: "视频" },
  { value: "upload", label: "上传的" },
];

const nothingYet: Record<Kind, { title: string; description: string }> = {
  all: {
    title: "还没有作品",
    description: "说说你想画什么，再生成一次。作品和上传的参考图都会收在这里。",
  },
  image: { title: "还没有生成过图片", description: "在表单里选择“图片”，再生成一次。" },
  video: { title: "还没有生成过视频", description: "打开一张喜欢的图片，选择“做成视频”。" },
  upload: { title: "还没有上传过图片", description: "可以在表单里上传一张，用作参考。" },
};

type ChoiceProps = {
  workspace: Workspace;
  asset: Asset;
  /** From 1, or 0 if it is not chosen. */
  place: number;
  onToggle: () => void;
};

function Choice({ workspace, asset, place, onToggle }: ChoiceProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={`选择 ${titleOf(asset)}${place > 0 ? `，第 ${place} 件` : ""}`}
      aria-pressed={place > 0}
      className={clsx(tileStyle, "outline-offset-4 ring-brand aria-pressed:ring-3")}
      onClick={onToggle}
    >
      <WorkThumbnail workspace={workspace} asset={asset} />
      <span
        className={clsx(
          "absolute top-2 left-2 grid size-6 place-items-center rounded-full border-2 border-canvas font-semibold text-canvas text-xs shadow-popup",
          place > 0 ? "bg-brand" : "bg-ink/25",
        )}
      >
        {place > 0 && place}
      </span>
    </button>
  );
}

type GalleryProps = {
  workspace: Workspace;
  actions: WorkActions;
  /** Leads from an empty gallery to where works are made. */
  onCreate?: () => void;
};

export function Gallery({ workspace, actions, onCreate }: GalleryProps): ReactNode {
  const [kind, setKind] = useState<Kind>("all");
  /** Null unless the user is choosing what to compare. */
  const [chosen, setChosen] = useState<string[] | null>(null);
  const [opened, setOpened] = useState<string[] | null>(null);
  const listed = newestFirst(workspace.assets, kind);

  if (workspace.assets.length === 0) {
    const action = onCreate && <Button onClick={onCreate}>去创作</Button>;
    return <EmptyState icon={Images} {...nothingYet.all} action={action} className="size-full" />;
  }

  function toggle(ids: string[], id: string): void {
    if (ids.includes(id)) setChosen(ids.filter((other) => other !== id));
    else if (ids.length < MOST_COMPARED) setChosen([...ids, id]);
    else toast.info(`一次最多对比 ${MOST_COMPARED} 件，请先取消一件。`);
  }

  return (
    <section aria-label="作品库" className="flex size-full min-h-0 min-w-0 flex-col">
      <div className="flex shrink-0 items-center gap-2 px-6 py-3">
        <Segmented label="类型" options={kinds} value={kind} onValueChange={setKind} />
        <p role="status" className="ml-1 flex-1 truncate text-ink-muted text-sm">
          {chosen
            ? `选择 2 到 ${MOST_COMPARED} 件来对比，已选 ${chosen.length} 件`
            : `${listed.length} 件`}
        </p>
        {workspace.assets.length > 1 && (
          <Button
            size="sm"
            icon={chosen ? undefined : Columns2}
            onClick={() => setChosen(chosen ? null : [])}
          >
            {chosen ? "退出选择" : "对比"}
          </Button>
        )}
        {chosen && (
          <Button
            size="sm"
            variant="primary"
            icon={Columns2}
            disabled={chosen.length < 2}
            onClick={() => setOpened(chosen)}
          >
            并排对比
          </Button>
        )}
      </div>
      {listed.length === 0 ? (
        <EmptyState
          icon={Images}
          {...nothingYet[kind]}
          action={<Button onClick={() => setKind("all")}>查看全部</Button>}
          className="flex-1"
        />
      ) : (
        <ul className="grid min-h-0 flex-1 auto-rows-max grid-cols-[repeat(auto-fill,minmax(max(11rem,15%),1fr))] gap-4 overflow-y-auto px-6 pt-2 pb-6">
          {listed.map((asset) => (
            <li key={asset.id}>
              <div className="aspect-square">
                {chosen ? (
                  <Choice
                    workspace={workspace}
                    asset={asset}
                    place={chosen.indexOf(asset.id) + 1}
                    onToggle={() => toggle(chosen, asset.id)}
                  />
                ) : (
                  <WorkTile
                    workspace={workspace}
                    asset={asset}
                    onOpen={() => setOpened([asset.id])}
                  />
                )}
              </div>
              <p className="mt-2 flex items-center gap-1.5 px-0.5 text-ink-soft text-sm">
                <span title={asset.name} className="truncate">
                  {titleOf(asset)}
                </span>
                {kindOf(asset) === "upload" && <Badge>上传</Badge>}
              </p>
            </li>
          ))}
        </ul>
      )}
      {opened && (
        <Lightbox
          workspace={workspace}
          order={listed}
          opened={opened}
          actions={actions}
          onClose={() => setOpened(null)}
        />
      )}
    </section>
  );
}
