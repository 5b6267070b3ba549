import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, FileInput, toast, useObjectUrl } from "../../../design";
import { useFileDrop } from "../../../host";
import { titleCover, toCover } from "./cover";

type CoverFieldProps = {
  title: string;
  cover: Blob | undefined;
  error: string | undefined;
  onChange: (cover: Blob) => void;
};

export function CoverField({ title, cover, error, onChange }: CoverFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const frame = useRef<HTMLDivElement>(null);
  const url = useObjectUrl(cover);
  const reading = useMutation({
    mutationFn: (source: Blob | string) =>
      typeof source === "string" ? titleCover(source) : toCover(source),
    onSuccess: (read) => onChange(read),
  });
  const isOver = useFileDrop(frame, ([file]) => file && reading.mutate(file), toast.error);
  const problem = reading.error?.message ?? error;
  return (
    <div className="flex w-52 shrink-0 flex-col gap-1.5">
      <p className="font-medium text-sm">封面</p>
      <div
        ref={frame}
        className={clsx(
          "relative grid aspect-video place-items-center overflow-hidden rounded-lg border",
          !cover && "border-dashed",
          isOver ? "border-brand bg-brand-soft" : "border-line-strong",
        )}
      >
        {url ? (
          <img src={url} alt="封面" className="absolute size-full object-cover" />
        ) : (
          <p className="flex flex-col items-center gap-1.5 text-ink-muted text-xs">
            <ImagePlus className="size-5" />
            可以把图片拖到这里
          </p>
        )}
      </div>
      <div className="grid grid-cols-2 gap-1.5">
        <Button
          size="sm"
          aria-invalid={Boolean(problem)}
          loading={reading.isPending}
          onClick={() => input.current?.click()}
        >
          {cover ? "换一张" : "选择图片"}
        </Button>
        <Button size="sm" disabled={!title.trim()} onClick={() => reading.mutate(title.trim())}>
          用名称生成
        </Button>
      </div>
      {problem ? (
        <p role="alert" className="text-danger text-xs">
          {problem}
        </p>
      ) : (
        <p className="text-ink-muted text-xs">PNG、JPEG 或 WebP。太大的照片会自动缩小。</p>
      )}
      <FileInput
        ref={input}
        aria-label="封面图片"
        accept="image/png,image/jpeg,image/webp"
        onFiles={([file]) => reading.mutate(file)}
      />
    </div>
  );
}
