import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ConfirmDialog } from "../../../design";
import {
  call,
  type HostError,
  type Project,
  type Publishing,
  type ReleaseGoal,
  upload,
} from "../../../host";
import { DetailsDialog } from "./DetailsDialog";
import { BUILD_WARNING } from "./trust";

type Release = {
  /** Asks for whatever is missing, and starts the job. */
  begin: (goal: ReleaseGoal) => void;
  /** The job that the host has been asked for, until it answers. */
  starting: ReleaseGoal | undefined;
  error: HostError | null;
  dialogs: ReactNode;
};

export function useRelease(project: Project, { work, buildApproved }: Publishing): Release {
  const projectId = project.id;
  const [describing, setDescribing] = useState(false);
  const [warnedOf, setWarnedOf] = useState<ReleaseGoal>();
  const start = useMutation({
    async mutationFn(goal: ReleaseGoal) {
      if (goal === "export") await call("publish.export", { projectId });
      else await upload("publish.start", { projectId, details: null }, new Blob());
    },
  });

  function begin(goal: ReleaseGoal): void {
    start.reset();
    if (goal === "submit" && !work) setDescribing(true);
    else if (buildApproved) start.mutate(goal);
    else setWarnedOf(goal);
  }

  async function approve(): Promise<void> {
    await call("publish.approveBuild", { projectId });
    if (warnedOf) start.mutate(warnedOf);
  }

  return {
    begin,
    starting: start.isPending ? start.variables : undefined,
    error: start.error,
    dialogs: (
      <>
        {describing && (
          <DetailsDialog
            project={project}
            buildApproved={buildApproved}
            onClose={() => setDescribing(false)}
          />
        )}
        <ConfirmDialog
          open={warnedOf !== undefined}
          onOpenChange={() => setWarnedOf(undefined)}
          title="构建这个项目？"
          description={BUILD_WARNING}
          confirmLabel="信任并构建"
          onConfirm={approve}
        />
      </>
    ),
  };
}
