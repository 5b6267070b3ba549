import { type ReactNode, useState } from "react";
import { call, type ProjectSummary } from "../../../host";
import { type School, useSchool } from "../../school";
import { NewProjectDialog } from "./NewProjectDialog";
import { useFolderChooser } from "./useFolderChooser";

/** The ways to get a project, and the dialogs that they need on the page. */
export type AddProject = {
  create: () => void;
  openFolder: () => void;
  school: School | null;
  dialogs: ReactNode;
};

export function useAddProject(
  current: ProjectSummary | undefined,
  onArrival: (projectId: string) => void,
): AddProject {
  const onAdded = ({ id }: ProjectSummary) => onArrival(id);
  const school = useSchool(current, onArrival);
  const [creating, setCreating] = useState(false);
  const folder = useFolderChooser("打开文件夹", (path) =>
    call("projects.open", { path }).then(onAdded),
  );
  return {
    create: () => setCreating(true),
    openFolder: folder.choose,
    school,
    dialogs: (
      <>
        <NewProjectDialog open={creating} onOpenChange={setCreating} onCreated={onAdded} />
        {folder.dialog}
        {school?.dialog}
      </>
    ),
  };
}
