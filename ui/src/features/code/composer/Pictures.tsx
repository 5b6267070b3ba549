import { ImagePlus, X } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useRef } from "react";
import { FileInput, IconButton, toast } from "../../../design";
import { download, useFileDrop } from "../../../host";
import { addFiles, PICTURE_TYPES } from "../attachments/pictures";
import { Thumbnail } from "../attachments/Thumbnail";
import { useConversation, useView } from "../conversation/context";
import { focusComposer } from "./focus";

function useAddFiles(): (files: File[]) => void {
  const { store } = useConversation();
  return (files) => {
    const { pictures, refusal } = addFiles(store.getState().pictures, files);
    store.setState({ pictures });
    if (refusal) toast.info(refusal);
    focusComposer();
  };
}

export function usePastePictures(): (event: ClipboardEvent) => void {
  const add = useAddFiles();
  return (event) => {
    const { clipboardData } = event;
    const files = [...clipboardData.files];
    const text = clipboardData.getData("text/plain");
    // Office programs put a picture of the copied text beside it; a file manager, the file's name.
    if (text !== "" && !files.some(({ name }) => text.includes(name))) return;
    event.preventDefault();
    if (files.length > 0) return add(files);
    // WebKitGTK hides pasted images from the page.
    download("app.clipboardImage", null).then((png) => {
      if (png.byteLength > 0) add([new File([png], "粘贴的图片.png", { type: "image/png" })]);
    }, toast.error);
  };
}

export function PickPictures(): ReactNode {
  const add = useAddFiles();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={ImagePlus} label="添加图片" onClick={() => input.current?.click()} />
      <FileInput
        ref={input}
        multiple
        aria-label="选择图片"
        accept={PICTURE_TYPES.join(",")}
        onFiles={add}
      />
    </>
  );
}

/** Lets images be dropped anywhere on the conversation. */
export function PictureDrop({ children }: { children: ReactNode }): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  const over = useFileDrop(area, useAddFiles(), toast.error);
  return (
    <div ref={area} className="relative flex min-h-0 flex-1 flex-col">
      {children}
      {over && (
        <div className="pointer-events-none absolute inset-x-4 top-0 bottom-4 flex animate-appear flex-col items-center justify-center gap-2 rounded-2xl border-2 border-brand-mid border-dashed bg-canvas/90 font-medium text-brand">
          <ImagePlus className="size-7" />
          松开，把图片加到消息里
        </div>
      )}
    </div>
  );
}

/** The images of the message being written. `blind` says that its model cannot see them. */
export function DraftPictures({ blind }: { blind: boolean }): ReactNode {
  const { store } = useConversation();
  const pictures = useView((view) => view.pictures);
  if (pictures.length === 0) return null;

  function remove(id: string): void {
    store.setState({ pictures: pictures.filter((picture) => picture.id !== id) });
    focusComposer();
  }

  return (
    <>
      <ul
        aria-label="待发送的图片"
        className="mx-3.5 flex gap-2.5 overflow-x-auto pt-3.5 pr-1.5 pb-1"
      >
        {pictures.map((picture) => (
          <li key={picture.id} className="relative">
            <Thumbnail picture={picture} size="sm" />
            <button
              type="button"
              aria-label={`移除 ${picture.name}`}
              onClick={() => remove(picture.id)}
              className="absolute -top-1.5 -right-1.5 grid size-5 place-items-center rounded-full border border-line-strong bg-canvas text-ink-soft shadow-control hover:bg-hover"
            >
              <X className="size-3" />
            </button>
          </li>
        ))}
      </ul>
      {blind && (
        <p role="status" className="px-4 pt-1 text-warning text-xs">
          当前模型看不到图片的内容。想让它看图，请换一个多模态模型。
        </p>
      )}
    </>
  );
}
