import { useQuery } from "@tanstack/react-query";
import { FileQuestion, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import {
  Button,
  DialogFrame,
  EmptyState,
  formatSize,
  Loaded,
  Notice,
  revealLabel,
  toast,
} from "../../../design";
import { call, type Deliverable, type ProjectFile } from "../../../host";
import { extensionOf } from "../../../source/names";
import { FileContent, useFile } from "../files/FileContent";
import { Markdown } from "../markdown/Markdown";

type ContentProps = { file: ProjectFile; item: Deliverable };

function Sheet({ children }: { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what has the focus.
    <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto outline-none">
      <div className="mx-auto flex max-w-3xl flex-col gap-4 p-6">{children}</div>
    </div>
  );
}

function Article({ file, item }: ContentProps): ReactNode {
  return (
    <Loaded query={useFile(file, item)}>
      {(content) =>
        content.kind === "text" && content.text && !content.truncated ? (
          <Sheet>
            <Markdown projectId={file.projectId} text={content.text} streaming={false} />
          </Sheet>
        ) : (
          <FileContent file={file} entry={item} />
        )
      }
    </Loaded>
  );
}

function Paragraphs({ texts }: { texts: string[] }): ReactNode {
  if (texts.length === 0) return <p className="text-ink-muted">（没有文字）</p>;
  return texts.map((text, index) => (
    <p
      // biome-ignore lint/suspicious/noArrayIndexKey: a paragraph is known by its position.
      key={index}
      className="wrap-anywhere whitespace-pre-wrap first-of-type:font-semibold first-of-type:text-lg"
    >
      {text}
    </p>
  ));
}

function Outline({ file, item }: ContentProps): ReactNode {
  const query = useQuery({
    queryKey: ["deliverables.outline", file, item.modifiedAt],
    queryFn: () => call("deliverables.outline", file),
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(parts) => (
        <Sheet>
          <Notice>这里只显示文字。要看排版和图片，请用 WPS 或 Office 打开。</Notice>
          {parts.map((texts, index) => (
            <section
              // biome-ignore lint/suspicious/noArrayIndexKey: a slide is known by its position.
              key={index}
              className="flex flex-col gap-2 rounded-xl border p-6 shadow-control"
            >
              {item.kind === "slides" && (
                <h3 className="text-ink-muted text-xs">第 {index + 1} 页</h3>
              )}
              <Paragraphs texts={texts} />
            </section>
          ))}
        </Sheet>
      )}
    </Loaded>
  );
}

function Content({ file, item }: ContentProps): ReactNode {
  if (item.viewer === "outline") return <Outline file={file} item={item} />;
  if (item.viewer !== "file") {
    return (
      <EmptyState
        icon={FileQuestion}
        title="这种文件不能在这里预览"
        description="可以在文件夹中找到它，用别的程序打开。"
      />
    );
  }
  if (["md", "markdown"].includes(extensionOf(item.path)))
    return <Article file={file} item={item} />;
  return <FileContent file={file} entry={item} />;
}

type ViewerProps = { projectId: string; item: Deliverable; open: boolean; onClose: () => void };

/** For all that is not a page. Those run only in the browser. */
export function Viewer({ projectId, item, open, onClose }: ViewerProps): ReactNode {
  const file = { projectId, path: item.path };
  return (
    <DialogFrame
      open={open}
      onOpenChange={onClose}
      title={item.title}
      description={<span className="font-mono">{`${item.path} · ${formatSize(item.size)}`}</span>}
      size={item.viewer === "none" ? "sm" : "full"}
      holdsForm={false}
    >
      <div className="flex min-h-0 flex-auto flex-col overflow-hidden border-y">
        <Content key={item.path} file={file} item={item} />
      </div>
      <div className="flex shrink-0 justify-end px-6 py-3">
        <Button icon={FolderOpen} onClick={() => call("files.reveal", file).catch(toast.error)}>
          {revealLabel}
        </Button>
      </div>
    </DialogFrame>
  );
}
