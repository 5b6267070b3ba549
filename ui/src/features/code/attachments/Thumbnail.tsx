import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { FolderPlus, ImageOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Dialog, toast, useInView, useObjectUrl } from "../../../design";
import { type Attachment, call } from "../../../host";
import { insertIntoDraft, mention } from "../composer/insert";
import { useConversation } from "../conversation/context";
import { distinct, type Picture } from "./pictures";
import { useAttachmentUrl } from "./useAttachmentUrl";

/** Whether the element has been on screen. */
function useSeen(element: Element | null): boolean {
  const [seen, setSeen] = useState(false);
  if (useInView(seen ? null : element) && !seen) setSeen(true);
  return seen;
}

type AddProps = { attachment: Attachment; onAdded: () => void };

function AddToProject({ attachment, onAdded }: AddProps): ReactNode {
  const { ref } = useConversation();
  const add = useMutation({
    mutationFn: () => call("attachments.addToProject", { projectId: ref.projectId, attachment }),
    onSuccess(path) {
      insertIntoDraft(ref, mention(path));
      toast.success(`已加入项目：${path}`);
      onAdded();
    },
    onError: toast.error,
  });
  return (
    <>
      <p className="flex-1 text-ink-muted text-sm">加入项目后，智能体就能把它用在作品里。</p>
      <Button icon={FolderPlus} loading={add.isPending} onClick={() => add.mutate()}>
        加入项目
      </Button>
    </>
  );
}

const sizes = { sm: "size-14 rounded-lg", md: "size-24 rounded-xl" };

type ThumbnailProps = { picture: Picture; size: keyof typeof sizes };

/** An image that opens larger. Its box has a fixed size, so loading never moves the timeline. */
export function Thumbnail({ picture, size }: ThumbnailProps): ReactNode {
  const { projectId } = useConversation().ref;
  const [element, setElement] = useState<Element | null>(null);
  const [open, setOpen] = useState(false);
  const [broken, setBroken] = useState(false);
  const local = "file" in picture;
  const seen = useSeen(local ? null : element);
  const preview = useObjectUrl(local ? picture.file : undefined);
  const stored = useAttachmentUrl(projectId, seen ? picture.id : null);
  const url = preview ?? stored.url;
  const box = clsx("shrink-0 overflow-hidden border bg-surface", sizes[size]);

  if (stored.missing || broken) {
    const problem = broken ? "无法显示" : "图片已丢失";
    return (
      <div
        role="img"
        aria-label={`${problem}：${picture.name}`}
        title={picture.name}
        className={clsx(box, "flex flex-col items-center justify-center gap-1 text-ink-muted")}
      >
        <ImageOff />
        <span className="text-center text-xs">{problem}</span>
      </div>
    );
  }

  return (
    <>
      <button
        ref={setElement}
        type="button"
        aria-label={`查看图片 ${picture.name}`}
        onClick={() => setOpen(true)}
        className={clsx(box, "block cursor-zoom-in")}
      >
        {url && (
          <img
            src={url}
            alt=""
            decoding="async"
            draggable={false}
            onError={() => setBroken(true)}
            className="size-full object-cover"
          />
        )}
      </button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title={picture.name}
        size="lg"
        footer={!local && <AddToProject attachment={picture} onAdded={() => setOpen(false)} />}
      >
        <img src={url} alt={picture.name} className="mx-auto max-h-[65dvh] rounded-lg" />
      </Dialog>
    </>
  );
}

/** The images of a message or of a tool's result. */
export function Gallery(props: { pictures: Picture[]; className?: string }): ReactNode {
  if (props.pictures.length === 0) return null;
  return (
    <div className={clsx("flex flex-wrap gap-2", props.className)}>
      {distinct(props.pictures).map((picture) => (
        <Thumbnail key={picture.id} picture={picture} size="md" />
      ))}
    </div>
  );
}
