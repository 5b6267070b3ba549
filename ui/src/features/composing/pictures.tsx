import { ImagePlus } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useRef } from "react";
import { Button, FileInput, IconButton, toast } from "../../design";
import { download, useFileDrop } from "../../host";

const TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];
const MAX_MB = 20;

type OnFiles = (files: File[]) => void;

/** Why a file is not taken as a picture, if it is not. */
export function pictureProblem({ name, type, size }: File): string | null {
  if (!TYPES.includes(type)) return `没能添加 ${name}：只支持 PNG、JPEG、WebP 和 GIF 图片。`;
  return size > MAX_MB * 1024 * 1024 ? `没能添加 ${name}：每张图片不能超过 ${MAX_MB} MB。` : null;
}

/** Takes over a paste that holds files rather than text. */
export function pastePictures(event: ClipboardEvent, add: OnFiles): void {
  const { clipboardData } = event;
  const files = [...clipboardData.files];
  const text = clipboardData.getData("text/plain");
  // Office programs put a picture of the copied text beside it; a file manager, the file's name.
  if (text !== "" && !files.some(({ name }) => text.includes(name))) return;
  event.preventDefault();
  if (files.length > 0) {
    add(files);
    return;
  }
  // WebKitGTK hides pasted images from the page.
  download("app.clipboardImage", null).then((png) => {
    if (png.byteLength > 0) add([new File([png], "粘贴的图片.png", { type: "image/png" })]);
  }, toast.error);
}

type PictureButtonProps = {
  label: string;
  /** Shows the label beside the icon. */
  worded?: boolean;
  multiple?: boolean;
  onFiles: OnFiles;
};

export function PictureButton({ label, worded, ...files }: PictureButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const press = { icon: ImagePlus, onClick: () => input.current?.click() };
  return (
    <>
      {worded ? (
        <Button size="sm" {...press}>
          {label}
        </Button>
      ) : (
        <IconButton label={label} {...press} />
      )}
      <FileInput ref={input} aria-label="选择图片" accept={TYPES.join(",")} {...files} />
    </>
  );
}

type DropAreaProps = { hint: string; onFiles: OnFiles; children: ReactNode };

/** A column that pictures can be dropped on. */
export function DropArea({ hint, onFiles, children }: DropAreaProps): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  const over = useFileDrop(area, onFiles, toast.error);
  return (
    <div ref={area} className="relative flex min-h-0 flex-1 flex-col">
      {children}
      {over && (
        <div className="pointer-events-none absolute inset-x-4 top-0 bottom-4 flex animate-appear flex-col items-center justify-center gap-2 rounded-2xl border-2 border-brand-mid border-dashed bg-canvas/90 font-medium text-brand">
          <ImagePlus className="size-7" />
          {hint}
        </div>
      )}
    </div>
  );
}
