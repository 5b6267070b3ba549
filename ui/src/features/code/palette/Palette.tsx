import { type ReactNode, useEffect, useRef, useState } from "react";
import { BareDialog } from "../../../design";
import { ChangesDialog } from "../changes";
import { Finder } from "./Finder";
import { type Situation, useCommands } from "./useCommands";

type PaletteProps = Situation & { open: boolean; onOpenChange: (open: boolean) => void };

export function Palette({ open, onOpenChange, ...situation }: PaletteProps): ReactNode {
  const { project, conversation } = situation;
  const [changesOpen, setChangesOpen] = useState(false);
  const commands = useCommands(situation, () => setChangesOpen(true));
  const chosen = useRef<() => void>(null);
  // Reopened before it had closed: the abandoned choice must not run at the next Esc.
  useEffect(() => {
    if (open) chosen.current = null;
  }, [open]);

  function choose(run: () => void): void {
    chosen.current = run;
    onOpenChange(false);
  }

  // Only now, so that the focus goes where the choice puts it instead of back where it was.
  function runChosen(): void {
    chosen.current?.();
    chosen.current = null;
  }

  return (
    <>
      <BareDialog open={open} onOpenChange={onOpenChange} onClosed={runChosen} title="搜索和命令">
        <Finder commands={commands} onChoose={choose} />
      </BareDialog>
      {project && conversation && (
        <ChangesDialog
          at={{ projectId: project.id, conversationId: conversation.id }}
          open={changesOpen}
          onOpenChange={setChangesOpen}
        />
      )}
    </>
  );
}
