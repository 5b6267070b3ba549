import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { FolderOpen, FolderTree, ImagePlus, PanelRightClose } from "lucide-react";
import { type ReactNode, useRef } from "react";
import {
  Button,
  EmptyState,
  FileInput,
  IconButton,
  LoadFailed,
  Loading,
  toast,
} from "../../../design";
import { call, toHostError, upload, useFileDrop } from "../../../host";
import { type Place, putInDraft } from "./actions";
import { FilePreview } from "./FilePreview";
import { dropStyle, FileTree } from "./FileTree";
import { useTree } from "./useTree";

/** Copies what it can and says why not the rest. `folder` null leaves the place to the host. */
async function importFiles(
  { projectId, at }: Place,
  files: File[],
  folder: string | null,
): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    try {
      paths.push(await upload("files.import", { projectId, folder, name: file.name }, file));
    } catch (thrown) {
      const error = toHostError(thrown);
      toast.error({ ...error, message: `没能添加“${file.name}”。${error.message}` });
    }
  }
  if (at && paths.length > 0) putInDraft(at, paths);
  return paths;
}

export function FilesPanel({ onClose, ...place }: Place & { onClose: () => void }): ReactNode {
  const { projectId } = place;
  const tree = useTree(projectId);
  const panel = useRef<HTMLElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const copy = useMutation({
    mutationFn: (request: Parameters<typeof importFiles>) => importFiles(...request),
    onSuccess: (paths) => paths.length > 0 && tree.select(paths.at(-1)),
  });
  const onImport = (files: File[], folder: string | null = null) =>
    copy.mutate([place, files, folder]);
  const isOver = useFileDrop(panel, onImport, toast.error);
  const { selected } = tree;
  const entry = selected && tree.entry(selected);

  function content(): ReactNode {
    if (tree.error) return <LoadFailed error={tree.error} onRetry={tree.retry} className="mx-3" />;
    const root = tree.listing("");
    if (!root) return <Loading />;
    if (root.entries.length > 0) return <FileTree place={place} tree={tree} onImport={onImport} />;
    return (
      <EmptyState
        icon={FolderTree}
        title="还没有文件"
        description="智能体写下的文件会出现在这里。也可以把图片或声音拖进来。"
        className="h-full"
      />
    );
  }

  return (
    <aside
      ref={panel}
      aria-label="文件"
      className={clsx(
        "flex w-[clamp(17rem,28vw,32rem)] shrink-0 flex-col border-l",
        isOver ? dropStyle : "bg-surface",
      )}
    >
      <header className="flex h-14 shrink-0 items-center pr-12 pl-4">
        <h2 className="flex-1 font-medium">文件</h2>
        <IconButton
          icon={FolderOpen}
          label="显示项目文件夹"
          onClick={() => call("files.reveal", { projectId, path: "" }).catch(toast.error)}
        />
        <IconButton icon={PanelRightClose} label="收起文件面板" onClick={onClose} />
      </header>
      <div className="min-h-0 flex-1 overflow-y-auto">{content()}</div>
      <div className="flex shrink-0 items-center gap-2 p-2 pr-3">
        <Button
          size="sm"
          variant="ghost"
          icon={ImagePlus}
          loading={copy.isPending}
          onClick={() => chooser.current?.click()}
        >
          添加图片或声音
        </Button>
        <span className="flex-1 truncate text-right text-ink-muted text-xs">
          {isOver ? "松开，放进 assets" : "或直接拖进来"}
        </span>
        <FileInput
          ref={chooser}
          aria-label="图片或声音"
          accept="image/*,audio/*"
          multiple
          onFiles={onImport}
        />
      </div>
      {entry && (
        <FilePreview
          key={selected}
          place={place}
          path={selected}
          entry={entry}
          onClose={() => tree.select(undefined)}
        />
      )}
    </aside>
  );
}
