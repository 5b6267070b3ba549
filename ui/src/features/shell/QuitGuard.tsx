import { lazy, type ReactNode, Suspense, useEffect, useEffectEvent, useState } from "react";
import { toast } from "../../design";
import { call, savesSettled, subscribe, unsavedEdits } from "../../host";
import { useSignedIn } from "../account";
import { useAppInfo } from "./access";
import { isAnything, type Loss, servedRobots, unsavedProjects } from "./loss";

export const QuitDialog = lazy(() => import("./QuitDialog"));

/** Lets drafts reach the host before a command that ends the page. */
export async function leaveBy(command: "app.quit" | "updates.install"): Promise<void> {
  await savesSettled();
  await call(command, null);
}

const quit = () => leaveBy("app.quit");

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

  const server = useSignedIn()?.server;
  const atSchool = Boolean(server?.address);

  const answer = useEffectEvent(async (work: string[]) => {
    const found: Loss = { work, unsaved: unsavedEdits(), unsent: 0, projects: [] };
    // Looking through the projects can take longer than the shell waits.
    const isHeld = atSchool || isAnything(found);
    if (isHeld) await call("app.holdQuit", null);
    if (atSchool) found.projects = await unsavedProjects();
    else if (server) found.robots = await servedRobots();
    if (found.robots && !isHeld) await call("app.holdQuit", null);
    setLoss(isAnything(found) ? found : null);
    if (!isAnything(found)) await quit();
  });

  useEffect(
    // Should the stream end, the shell waits a moment for an answer and then decides by itself.
    () =>
      subscribe(
        "app.quitRequests",
        null,
        ({ work }) => void answer(work).catch(toast.error),
        () => {},
      ),
    [],
  );

  useEffect(() => {
    if (!inWindow) return undefined;
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [inWindow]);

  return (
    <Suspense>
      {loss && (
        <QuitDialog loss={loss} leaving="退出" onQuit={quit} onClose={() => setLoss(null)} />
      )}
    </Suspense>
  );
}
