import { PackagePlus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, DialogBody, DialogFrame, Notice, Running } from "../../design";
import { FileChooser } from "../parts/FileChooser";
import { useUploads } from "./useUploads";

export function UploadDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { add, progress, setbacks } = useUploads(onClose);
  const retry = (
    <Button size="sm" onClick={() => add([])}>
      重试
    </Button>
  );

  const chooser = (
    <DialogBody footer={<Button onClick={onClose}>关闭</Button>}>
      <div className="flex flex-col gap-2">
        {setbacks.map(({ name, reason, kept }) => (
          <Notice key={name} tone="danger" action={kept?.length === 2 && retry}>
            <p className="font-medium">{name}</p>
            {reason}
          </Notice>
        ))}
        <FileChooser
          multiple
          icon={PackagePlus}
          invitation="把安装包和它的 .sig 一起拖到这里"
          hint="Windows 用 -setup.exe，macOS 用 .app.tar.gz，Linux 用 .deb。可以一次选多个。"
          aria-label="安装包和签名"
          onFiles={add}
        />
      </div>
    </DialogBody>
  );

  return (
    <DialogFrame
      open
      size="md"
      holdsForm={false}
      title="上传安装包"
      description="上传后还要发布，各台电脑才会收到。它们只安装签名正确的安装包。"
      onOpenChange={progress ? undefined : onClose}
    >
      {progress ? <Running {...progress} onCancel={onClose} /> : chooser}
    </DialogFrame>
  );
}
