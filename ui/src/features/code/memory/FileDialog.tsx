import { type ReactNode, useState } from "react";
import { Button, DialogFrame } from "../../../design";
import { nameOf } from "../../../source/names";
import { usePanel } from "../browser/panel";
import { fileActions } from "../files/actions";
import { FileContent } from "../files/FileContent";
import { useMemory } from "./context";

/** A file as it is when the dialog opens. */
export function FileDialog({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const { projectId } = useMemory();
  const { preview } = usePanel();
  const [modifiedAt] = useState(Date.now);
  return (
    <DialogFrame
      open
      onOpenChange={onClose}
      title={nameOf(path)}
      description={<span className="font-mono">{path}</span>}
      size="lg"
      holdsForm={false}
    >
      <div className="flex h-104 min-h-0 flex-col border-y">
        <FileContent file={{ projectId, path }} entry={{ size: 0, modifiedAt }} />
      </div>
      <div className="flex shrink-0 justify-end gap-2 px-6 py-3.5">
        {fileActions({ projectId, at: undefined, preview }, path).map(({ label, icon, run }) => (
          <Button
            key={label}
            icon={icon}
            onClick={() => {
              onClose();
              run();
            }}
          >
            {label}
          </Button>
        ))}
      </div>
    </DialogFrame>
  );
}
