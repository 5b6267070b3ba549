import { type ReactNode, useState } from "react";
import { toast } from "../../../design";
import { call, type ProjectSummary, type ZipSource } from "../../../host";
import { type School, useSchool } from "../../school";
import { useAppInfo } from "../../shell";
import { ImportZipDialog } from "./ImportZipDialog";
import { NewProjectDialog } from "./NewProjectDialog";
import type { NewFolder } from "./ProjectFields";
import { useFolderChooser } from "./useFolderChooser";

/** The ways to get a project, and the dialogs that they need on the page. */
export type AddProject = {
  create: () => void;
  openFolder: () => void;
  importZip: () => void;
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
  const native = useAppInfo().data?.dialogs;
  const [importing, setImporting] = useState<{ source: ZipSource | null; typed?: NewFolder }>();

  async function importZip(typed?: NewFolder): Promise<void> {
    const path = native ? await call("app.pickZip", null) : null;
    if (native && path === null) return;
    setCreating(false);
    setImporting({ source: path === null ? null : { type: "path", path }, typed });
  }

  return {
    create: () => setCreating(true),
    openFolder: folder.choose,
    importZip: () => void importZip().catch(toast.error),
    school,
    dialogs: (
      <>
        <NewProjectDialog
          open={creating}
          onOpenChange={setCreating}
          onCreated={onAdded}
          onImport={(typed) => importZip(typed).catch(toast.error)}
        />
        {importing && (
          <ImportZipDialog
            source={importing.source}
            suggestedName={importing.typed?.name}
            suggestedParent={importing.typed?.parent}
            onImported={onArrival}
            onClose={() => setImporting(undefined)}
          />
        )}
        {folder.dialog}
        {school?.dialog}
      </>
    ),
  };
}
