import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, DialogBody, DialogFrame, ErrorNotice, Running } from "../../design";
import { newId } from "../../services";
import type { Sending } from "../client";
import { FileChooser } from "./FileChooser";
import { useStayWarning } from "./useStayWarning";

type FileDialogProps<Reply> = {
  title: string;
  description: string;
  wanted: { label: string; accept: string; invitation: string; hint: string };
  /** Shown while the server has it all, and has not answered. */
  checking: string;
  /** `id` is new for each file, and the same when that is sent again. */
  send: (file: File, how: Sending, id: string) => Promise<Reply>;
  onUploaded: (reply: Reply) => void;
  onClose: () => void;
  /** Goes under the place to drop it. */
  children?: ReactNode;
};

/** Takes one file and uploads it, with progress. */
export function FileDialog<Reply>({
  title,
  description,
  wanted,
  checking,
  send,
  onUploaded,
  onClose,
  children,
}: FileDialogProps<Reply>): ReactNode {
  const queries = useQueryClient();
  const stop = useRef<AbortController>(undefined);
  const [sent, setSent] = useState({ done: 0, total: 0 });
  const upload = useMutation({
    mutationFn({ id, file }: { id: string; file: File }) {
      stop.current = new AbortController();
      setSent({ done: 0, total: file.size });
      return send(file, { signal: stop.current.signal, onProgress: setSent }, id);
    },
    onSuccess: (reply) => onUploaded(reply),
    // All of it may have arrived, and only the reply been lost.
    onError: () => void queries.invalidateQueries(),
  });
  useEffect(() => () => stop.current?.abort(), []);
  useStayWarning(upload.isPending);
  const start = (file: File) => upload.mutate({ id: newId(), file });

  const chooser = (
    <DialogBody footer={<Button onClick={onClose}>取消</Button>}>
      {upload.error && (
        <ErrorNotice
          error={upload.error}
          className="mb-4"
          action={
            upload.error.code === "unreachable" && (
              <Button size="sm" onClick={() => upload.mutate(upload.variables)}>
                重试
              </Button>
            )
          }
        />
      )}
      <FileChooser
        icon={FileArchive}
        invitation={wanted.invitation}
        hint={wanted.hint}
        aria-label={wanted.label}
        accept={wanted.accept}
        onFiles={([file]) => start(file)}
      />
      {children}
    </DialogBody>
  );

  return (
    <DialogFrame
      open
      size="md"
      holdsForm={false}
      title={title}
      description={description}
      onOpenChange={upload.isPending ? undefined : onClose}
    >
      {upload.isPending ? (
        <Running
          {...(sent.done < sent.total
            ? { ...sent, label: "正在上传" }
            : { done: 0, total: 0, label: checking })}
          onCancel={onClose}
        />
      ) : (
        chooser
      )}
    </DialogFrame>
  );
}
