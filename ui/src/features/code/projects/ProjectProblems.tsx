import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ErrorDetail, Notice, toast } from "../../../design";
import { call, type Project } from "../../../host";

/** Files of the project that could not be read. */
export function ProjectProblems({ project }: { project: Project }): ReactNode {
  const { id: projectId, problems } = project;
  const [dismissed, setDismissed] = useState("");
  const setAside = useMutation({
    mutationFn: () => call("projects.setDamagedFilesAside", { projectId }),
    onSuccess: () => toast.success("损坏的文件已改名，仍然留在原来的文件夹里"),
    onError: toast.error,
  });
  const all = JSON.stringify(problems);
  if (problems.length === 0 || all === dismissed) return null;

  // Nothing can be saved to a damaged file, so that notice stays until it is dealt with.
  const action = problems.some(({ code }) => code === "damaged") ? (
    <Button size="sm" loading={setAside.isPending} onClick={() => setAside.mutate()}>
      移走损坏的文件
    </Button>
  ) : (
    <Button size="sm" onClick={() => setDismissed(all)}>
      知道了
    </Button>
  );
  return (
    <Notice
      tone="warning"
      action={action}
      className="mt-4 mr-14 ml-6 max-h-40 shrink-0 overflow-y-auto"
    >
      {problems.map(({ message, detail }) => (
        <div key={`${message}${detail}`} className="not-first:mt-2">
          <p>{message}</p>
          {detail && <ErrorDetail detail={detail} />}
        </div>
      ))}
    </Notice>
  );
}
