import { clsx } from "clsx";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, FileInput, useObjectUrl } from "../../design";
import { DropZone } from "./DropZone";

const LARGEST = 20 << 20;
const TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];

async function problemOf(file: File): Promise<string | null> {
  if (!TYPES.includes(file.type)) return "请选择 PNG、JPEG、WebP 或 GIF 图片。";
  if (file.size > LARGEST) return "这张图片超过了 20 MB，请换一张小一些的。";
  try {
    (await createImageBitmap(file)).close();
    return null;
  } catch {
    return "这张图片打不开，可能已经损坏。请换一张。";
  }
}

type PictureFieldProps = {
  label: string;
  /** What shows without one. */
  without: string;
  /** A frame as wide as its column that crops as a card does, instead of a small square. */
  wide?: boolean;
  hasPicture: boolean;
  /** Absent while it loads. */
  picture: Blob | undefined;
  onChange: (picture: File | null) => void;
};

export function PictureField({
  label,
  without,
  wide,
  hasPicture,
  picture,
  onChange,
}: PictureFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const url = useObjectUrl(picture);

  async function choose(file: File | null): Promise<void> {
    const found = file && (await problemOf(file));
    setProblem(found);
    if (!found) onChange(file);
  }

  return (
    <div className={clsx("flex shrink-0 flex-col gap-1.5", !wide && "w-48")}>
      <p className="font-medium text-sm">{label}</p>
      <DropZone
        label="拖入图片"
        className={clsx(
          "relative grid place-items-center overflow-hidden",
          wide ? "aspect-video" : "aspect-square",
        )}
        onDrop={({ files: [file] }) => file && choose(file)}
      >
        {url && (
          <img
            src={url}
            alt={label}
            className={clsx(
              "absolute size-full bg-surface",
              wide ? "object-cover" : "object-contain",
            )}
          />
        )}
        {!hasPicture && (
          <p className="flex flex-col items-center gap-2 px-5 text-center text-ink-muted text-xs">
            <ImagePlus className="size-5" />
            可以把图片拖到这里。{without}
          </p>
        )}
      </DropZone>
      <div className="flex gap-1.5 *:flex-1">
        <Button size="sm" onClick={() => input.current?.click()}>
          {hasPicture ? "换一张" : "选择图片"}
        </Button>
        {hasPicture && (
          <Button size="sm" onClick={() => choose(null)}>
            移除图片
          </Button>
        )}
      </div>
      {problem && (
        <p role="alert" className="text-danger text-xs">
          {problem}
        </p>
      )}
      <FileInput
        ref={input}
        aria-label="图片文件"
        accept={TYPES.join()}
        onFiles={([file]) => choose(file)}
      />
    </div>
  );
}
