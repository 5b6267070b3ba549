import { X } from "lucide-react";
import type { ClipboardEvent, ReactNode } from "react";
import { toast } from "../../../design";
import { DropArea, PictureButton, pastePictures } from "../../composing";
import { addFiles } from "../attachments/pictures";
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
  return (event) => pastePictures(event, add);
}

export function PickPictures(): ReactNode {
  return <PictureButton multiple label="添加图片" onFiles={useAddFiles()} />;
}

/** Lets images be dropped anywhere on the conversation. */
export function PictureDrop({ children }: { children: ReactNode }): ReactNode {
  return (
    <DropArea hint="松开，把图片加到消息里" onFiles={useAddFiles()}>
      {children}
    </DropArea>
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
