import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import {
  formatSize,
  keyboardScroll,
  Loaded,
  Notice,
  useObjectUrl,
  VideoPlayer,
} from "../../../design";
import { call, download, type ProjectFile } from "../../../host";
import { nameOf } from "../../../source/names";
import { SourceText } from "../../../source/Source";
import type { Entry } from "./useTree";

function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="m-auto p-6 text-center text-ink-muted text-sm">{children}</p>;
}

type MediaProps = { kind: "image" | "audio" | "video"; content: Blob; name: string };

function Media({ kind, content, name }: MediaProps): ReactNode {
  const url = useObjectUrl(content);
  const [failedUrl, setFailedUrl] = useState<string>();
  if (!url) return null;
  if (url === failedUrl) return <Note>这里打不开它。可以在文件夹中用别的程序试试。</Note>;
  const source = { src: url, onError: () => setFailedUrl(url) };
  return (
    <div className="absolute inset-4 flex items-center justify-center">
      {kind === "image" && (
        <img
          {...source}
          alt={name}
          className="checkered max-h-full max-w-full rounded-md shadow-raised"
        />
      )}
      {kind === "audio" && (
        <audio {...source} controls aria-label={name} className="w-full max-w-md" />
      )}
      {kind === "video" && (
        <VideoPlayer key={url} url={url} name={name} onUnplayable={source.onError} />
      )}
    </div>
  );
}

async function read(file: ProjectFile) {
  const preview = await call("files.preview", file);
  if (preview.kind === "text" || preview.kind === "other") return preview;
  const content = new Blob([await download("files.read", file)], { type: preview.mime });
  return { ...preview, content };
}

type Version = Pick<Entry, "size" | "modifiedAt">;

/** A file as it is now: `version` changes with it. */
export function useFile(
  file: ProjectFile,
  version: Version,
): UseQueryResult<Awaited<ReturnType<typeof read>>> {
  return useQuery({
    queryKey: ["files.preview", file, version.size, version.modifiedAt],
    queryFn: () => read(file),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

type FileContentProps = { file: ProjectFile; entry: Version };

/** A page is only source, and an `img` runs no SVG script. */
export function FileContent({ file, entry }: FileContentProps): ReactNode {
  const query = useFile(file, entry);
  return (
    <div
      ref={keyboardScroll}
      className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
    >
      <Loaded query={query}>
        {(preview) => {
          if (preview.kind === "other")
            return <Note>这个文件（{formatSize(preview.size)}）不能在这里预览。</Note>;
          if (preview.kind !== "text")
            return <Media kind={preview.kind} content={preview.content} name={nameOf(file.path)} />;
          if (!preview.text) return <Note>这个文件是空的。</Note>;
          return (
            <>
              {preview.truncated && <Notice className="m-2">文件很大，只显示了开头的部分。</Notice>}
              <SourceText path={file.path} text={preview.text} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
