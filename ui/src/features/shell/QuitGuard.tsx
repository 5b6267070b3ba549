import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { toast } from "../../design";
import { call, savesSettled, subscribe, unsavedEdits } from "../../host";
import { useAppInfo } from "./access";
import type { Loss } from "./loss";

const QuitDialog = lazy(() => import("./QuitDialog"));

async function quit(): Promise<void> {
  await savesSettled();
  await call("app.quit", null);
}

function onKeyDown(event: KeyboardEvent): void {
  const { ctrlKey, shiftKey, altKey, repeat, key } = event;
  if (!ctrlKey || shiftKey || altKey || repeat || key.toUpperCase() !== "Q") return;
  event.preventDefault();
  call("app.requestQuit", null).catch(toast.error);
}

/** Answers a request to quit: lets drafts reach the host, and asks first if anything would be lost. */
export function QuitGuard(): ReactNode {
  const [loss, setLoss] = useState<Loss | null>(null);
  const inWindow = useAppInfo().data?.dialogs;

  useEffect(() => {
    function answer({ work }: { work: string[] }): void {
      const unsaved = unsavedEdits();
      const asking = work.length + unsaved.length > 0;
      setLoss(asking ? { work, unsaved } : null);
      (asking ? call("app.holdQuit", null) : quit()).catch(toast.error);
    }
    // Should the stream end, the shell waits a moment for an answer and then decides by itself.
    return subscribe("app.quitRequests", null, answer, () => {});
  }, []);

  useEffect(() => {
    if (!inWindow) return undefined;
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [inWindow]);

  return (
    <Suspense>
      {loss && <QuitDialog loss={loss} onQuit={quit} onClose={() => setLoss(null)} />}
    </Suspense>
  );
}
