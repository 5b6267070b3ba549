import { Maximize2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DialogFrame, formatSize, IconButton } from "../../../design";
import { nameOf } from "../../../source/names";
import { fileActions, type Place } from "./actions";
import { FileContent } from "./FileContent";
import type { Entry } from "./useTree";

type FilePreviewProps = { place: Place; path: string; entry: Entry; onClose: () => void };

export function FilePreview({ place, path, entry, onClose }: FilePreviewProps): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const content = <FileContent file={{ projectId: place.projectId, path }} entry={entry} />;
  const actions = [
    ...fileActions(place, path),
    { label: "放大查看", icon: Maximize2, run: () => setEnlarged(true) },
    { label: "关闭预览", icon: X, run: onClose },
  ];
  return (
    <section aria-label="文件预览" className="flex h-[55%] shrink-0 flex-col border-t bg-canvas">
      <header className="flex h-10 shrink-0 items-center border-b pr-2 pl-4">
        <h3 title={path} className="flex-1 truncate font-medium text-sm">
          {nameOf(path)}
        </h3>
        {actions.map(({ label, icon, run }) => (
          <IconButton key={label} icon={icon} label={label} size="sm" onClick={run} />
        ))}
      </header>
      {content}
      <DialogFrame
        open={enlarged}
        onOpenChange={setEnlarged}
        title={nameOf(path)}
        description={<span className="font-mono">{`${path} · ${formatSize(entry.size)}`}</span>}
        size="full"
        holdsForm={false}
      >
        <div className="flex min-h-0 flex-1 flex-col overflow-hidden rounded-b-2xl border-t">
          {content}
        </div>
      </DialogFrame>
    </section>
  );
}
