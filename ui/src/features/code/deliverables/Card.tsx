import { clsx } from "clsx";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  ContextMenu,
  formatWhen,
  IconButton,
  Menu,
  Tooltip,
  toast,
  useInView,
  useObjectUrl,
} from "../../../design";
import { call, type Deliverable } from "../../../host";
import { extensionOf } from "../../../source/names";
import { type Action, ActionItems } from "../action";
import { useFile } from "../files/FileContent";
import { kinds } from "./kinds";

type ItemProps = { projectId: string; item: Deliverable };

function Picture({ projectId, item }: ItemProps): ReactNode {
  const { data } = useFile({ projectId, path: item.path }, item);
  const url = useObjectUrl(data?.kind === "image" ? data.content : undefined);
  const [failedUrl, setFailedUrl] = useState<string>();
  if (!url || url === failedUrl) return null;
  return (
    <img
      src={url}
      alt=""
      decoding="async"
      draggable={false}
      className="checkered absolute inset-0 size-full animate-appear object-scale-down"
      onError={() => setFailedUrl(url)}
    />
  );
}

/** Holds its picture only while it is in view, since a project can have hundreds of photos. */
function Thumbnail(props: ItemProps): ReactNode {
  const [box, setBox] = useState<Element | null>(null);
  const inView = useInView(box);
  return (
    <span ref={setBox} className="absolute inset-0">
      {inView && <Picture {...props} />}
    </span>
  );
}

type CardProps = ItemProps & { current: boolean; actions: Action[]; onOpen: () => void };

export function Card({ projectId, item, current, actions, onOpen }: CardProps): ReactNode {
  const { title, path, kind, viewer, modifiedAt } = item;
  const { icon: Icon, tint } = kinds[kind];
  const face = (
    <button
      type="button"
      aria-current={current || undefined}
      title={path}
      className="flex w-full flex-col overflow-hidden rounded-xl border bg-canvas text-left shadow-control transition-shadow hover:shadow-raised aria-[current]:border-brand aria-[current]:ring-3 aria-[current]:ring-brand/12"
      onClick={onOpen}
    >
      <span
        aria-hidden
        className={clsx("relative grid h-24 w-full place-items-center border-b", tint)}
      >
        <Icon className="size-7 opacity-80" />
        <span className="absolute bottom-1.5 left-3 font-medium text-xs uppercase">
          {extensionOf(path)}
        </span>
        {kind === "image" && viewer === "file" && <Thumbnail projectId={projectId} item={item} />}
      </span>
      <span className="w-full px-3 py-2.5 text-ink-muted text-xs *:block *:truncate">
        <span className="mb-0.5 font-medium text-base text-ink">{title}</span>
        <span className="font-mono">{path}</span>
        <span>{formatWhen(modifiedAt)}</span>
      </span>
    </button>
  );
  return (
    <li aria-label={title} className="group/card relative w-48">
      <ContextMenu trigger={face}>
        <ActionItems actions={actions} />
      </ContextMenu>
      {/* The panel cannot fill the screen, and the user's own browser can. */}
      {kind === "slides" && viewer === "browser" && (
        <Tooltip content="用默认浏览器打开，在那里可以全屏">
          <Button
            size="sm"
            className="absolute top-15 right-2"
            onClick={() => call("files.openPage", { projectId, path }).catch(toast.error)}
          >
            放映
          </Button>
        </Tooltip>
      )}
      <Menu
        align="end"
        trigger={
          <IconButton
            icon={Ellipsis}
            label="更多"
            size="sm"
            variant="secondary"
            className="absolute top-2 right-2 opacity-0 group-focus-within/card:opacity-100 group-hover/card:opacity-100 aria-expanded:opacity-100"
          />
        }
      >
        <ActionItems actions={actions} />
      </Menu>
    </li>
  );
}
