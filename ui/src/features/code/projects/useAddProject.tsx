import { type ReactNode, useState } from "react";
import { call, type ProjectSummary } from "../../../host";
import { NewProjectDialog } from "./NewProjectDialog";
import { useFolderChooser } from "./useFolderChooser";

/** The two ways to get a project, and the dialogs that they need on the page. */
export type AddProject = { create: () => void; openFolder: () => void; dialogs: ReactNode };

export function useAddProject(onAdded: (project: ProjectSummary) => void): AddProject {
  const [creating, setCreating] = useState(false);
  const folder = useFolderChooser("打开文件夹", (path) =>
    call("projects.open", { path }).then(onAdded),
  );
  return {
    create: () => setCreating(true),
    openFolder: folder.choose,
    dialogs: (
      <>
        <NewProjectDialog open={creating} onOpenChange={setCreating} onCreated={onAdded} />
        {folder.dialog}
      </>
    ),
  };
}
