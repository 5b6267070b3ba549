// The steps of a dialog that moves many bytes: a backup, a save, a restore.

import type { ReactNode } from "react";
import { Button } from "./Button";
import { DialogBody } from "./Dialog";
import { formatSize } from "./format";
import { Notice } from "./Notice";
import { Progress } from "./Progress";

/** The form that had the focus is gone, and on 取消 a second Enter would undo the first. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

type RunningProps = { label: string; done: number; total: number; onCancel: () => void };

export function Running({ label, done, total, onCancel }: RunningProps): ReactNode {
  return (
    <DialogBody footer={<Button onClick={onCancel}>取消</Button>}>
      <div ref={takeFocus} tabIndex={-1} className="outline-none">
        {total > 0 ? (
          <Progress
            label={label}
            value={done / total}
            detail={`${formatSize(done)} / ${formatSize(total)}`}
          />
        ) : (
          <Progress label={label} value={null} />
        )}
      </div>
    </DialogBody>
  );
}

type FinishedProps = { notes: string[]; footer: ReactNode; children: ReactNode };

export function Finished({ notes, footer, children }: FinishedProps): ReactNode {
  return (
    <DialogBody footer={footer}>
      <Notice tone="success">{children}</Notice>
      {notes.length > 0 && (
        <Notice className="mt-2">
          <ul className="flex flex-col gap-1">
            {[...new Set(notes)].map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Notice>
      )}
    </DialogBody>
  );
}
