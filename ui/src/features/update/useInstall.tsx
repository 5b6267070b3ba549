import { useMutation } from "@tanstack/react-query";
import { type ReactNode, Suspense, useState } from "react";
import { toast } from "../../design";
import { call, unsavedEdits } from "../../host";
import { isAnything, type Loss, leaveBy, QuitDialog, unsavedProjects } from "../shell";

/** Installing waits for work instead of stopping it, and robots come back with the app. */
async function lossOfRestart(): Promise<Loss> {
  // Work may change the projects again, so they are offered for saving once it has ended.
  const willWait = (await call("app.work", null)).length > 0;
  const projects = willWait ? [] : await unsavedProjects();
  return { work: [], unsaved: unsavedEdits(), unsent: 0, projects };
}

const install = () => leaveBy("updates.install");

type Install = { start: () => void; isPending: boolean; question: ReactNode };

/** Installs as quitting quits: drafts reach the host, and `question` asks if anything would be lost. */
export function useInstall(beforeAsking?: () => Promise<unknown>): Install {
  const [loss, setLoss] = useState<Loss | null>(null);
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const found = await lossOfRestart();
      if (!isAnything(found)) return install();
      await beforeAsking?.();
      setLoss(found);
    },
    onError: toast.error,
  });
  const question = loss && (
    <Suspense>
      <QuitDialog loss={loss} leaving="更新" onQuit={install} onClose={() => setLoss(null)} />
    </Suspense>
  );
  return { start: mutate, isPending, question };
}
