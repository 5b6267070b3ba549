import { CodeXml, FolderOpen } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button, revealLabel, toast } from "../../../design";
import { call, type Download } from "../../../host";
import { useUser } from "../../account";
import { isClosed } from "../../shell";

const ImportZipDialog = lazy(async () => ({
  default: (await import("../../code")).ImportZipDialog,
}));

export function useCanImport(): boolean {
  return !isClosed("code", useUser());
}

export function reveal(downloadId: string): void {
  call("learning.reveal", { downloadId }).catch(toast.error);
}

/** Asks for the new project's name, and opens it in Code. */
export function ImportDialog({
  download: { id, title },
  onClose,
}: {
  download: Download;
  onClose: () => void;
}): ReactNode {
  return (
    <Suspense>
      <ImportZipDialog
        source={{ type: "download", downloadId: id }}
        suggestedName={title}
        onClose={onClose}
      />
    </Suspense>
  );
}

/** What can be done with a saved archive. */
export function SavedActions({ download }: { download: Download }): ReactNode {
  const canImport = useCanImport();
  const [importing, setImporting] = useState(false);
  return (
    <>
      {canImport && (
        <Button variant="primary" size="lg" icon={CodeXml} onClick={() => setImporting(true)}>
          导入到 Code
        </Button>
      )}
      <Button
        variant={canImport ? "secondary" : "primary"}
        size="lg"
        icon={FolderOpen}
        onClick={() => reveal(download.id)}
      >
        {revealLabel}
      </Button>
      {importing && <ImportDialog download={download} onClose={() => setImporting(false)} />}
    </>
  );
}
