import { skipToken, useQuery } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import {
  Button,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Finished,
  formatSize,
  LoadFailed,
  Loading,
  Running,
  toast,
} from "../../../design";
import { type Commands, call, useJob, type ZipSource } from "../../../host";
import { modulePath } from "../../shell";
import { paths } from "../navigation/paths";
import { type NewFolder, ProjectFields, trimmed } from "./ProjectFields";
import { ZipChoice } from "./ZipChoice";

type Contents = Commands["projects.inspectZip"]["result"];

function Summary({ name, files, bytes, notes }: Contents): ReactNode {
  return (
    <section aria-label="ZIP 里的内容" className="flex gap-3 rounded-lg bg-surface p-3">
      <FileArchive className="mt-0.5 size-5 text-brand" />
      <div className="wrap-anywhere min-w-0 text-ink-muted text-sm">
        <p className="font-medium text-base text-ink">{name}</p>
        <p>
          {files} 个文件，解压后 {formatSize(bytes)}
        </p>
        {notes.map((note) => (
          <p key={note} className="mt-1">
            {note}
          </p>
        ))}
      </div>
    </section>
  );
}

export type ImportZipDialogProps = {
  /** Null asks for a path. */
  source: ZipSource | null;
  /** Instead of the name that the ZIP suggests. */
  suggestedName?: string;
  suggestedParent?: string | null;
  /** Instead of going to the new project. */
  onImported?: (projectId: string) => void;
  onClose: () => void;
};

/** Makes a project of a ZIP, once the user has seen what it holds. Mounted only while it is open. */
export function ImportZipDialog(props: ImportZipDialogProps): ReactNode {
  const { suggestedName, suggestedParent = null, onImported, onClose } = props;
  const [, navigate] = useLocation();
  // Each choice is an import of its own, and is read afresh: the file may have been mended.
  const [{ source, projectId }, setChoice] = useState(() => ({
    source: props.source,
    projectId: crypto.randomUUID(),
  }));
  const contents = useQuery({
    queryKey: ["projects.inspectZip", projectId],
    queryFn: source ? () => call("projects.inspectZip", { source }) : skipToken,
    gcTime: 0,
  });
  const [edits, setEdits] = useState<Partial<NewFolder>>({});
  const typed = {
    name: suggestedName || (contents.data?.name ?? ""),
    parent: suggestedParent,
    ...edits,
  };
  const folder = trimmed(typed);
  const { state, start, reset } = useJob("projects.importZip");
  const unseen = (notes: string[]) => notes.filter((note) => !contents.data?.notes.includes(note));

  function openProject(): void {
    onClose();
    if (onImported) onImported(projectId);
    else navigate(`~${modulePath("code")}${paths.project(projectId)}`);
  }

  function onDone(notes: string[]): void {
    if (unseen(notes).length > 0) return;
    toast.success(`已导入“${folder.name}”`);
    openProject();
  }

  function unread(): ReactNode {
    if (source?.type !== "download") {
      return (
        <ZipChoice
          path={source?.path ?? ""}
          refusal={contents.error}
          reading={contents.isFetching}
          onChosen={(path) =>
            setChoice({ source: { type: "path", path }, projectId: crypto.randomUUID() })
          }
          onCancel={onClose}
        />
      );
    }
    return (
      <DialogBody footer={<Button onClick={onClose}>取消</Button>}>
        {contents.error ? (
          <LoadFailed error={contents.error} onRetry={contents.refetch} />
        ) : (
          <Loading label="正在查看 ZIP" />
        )}
      </DialogBody>
    );
  }

  function step(): ReactNode {
    if (!source || !contents.data) return unread();
    if (state.phase === "running") return <Running {...state} label="正在导入" onCancel={reset} />;
    if (state.phase === "done") {
      const footer = (
        <Button autoFocus variant="primary" onClick={openProject}>
          打开项目
        </Button>
      );
      return (
        <Finished notes={unseen(state.notes)} footer={footer}>
          已导入“{folder.name}”。
        </Finished>
      );
    }
    return (
      <DialogBody
        onSubmit={() => start({ projectId, ...folder, source }, onDone)}
        footer={
          <>
            <Button onClick={onClose}>取消</Button>
            <Button type="submit" variant="primary" disabled={!folder.name}>
              导入
            </Button>
          </>
        }
      >
        <div className="flex flex-col gap-4">
          <Summary {...contents.data} />
          <ProjectFields
            autoFocus
            {...typed}
            onChange={(change) => setEdits((now) => ({ ...now, ...change }))}
          />
          {state.error && <ErrorNotice error={state.error} />}
        </div>
      </DialogBody>
    );
  }

  return (
    <DialogFrame
      open
      holdsForm
      title="从 ZIP 导入"
      description="把 ZIP 解压成一个新项目，原来的文件不会改动。"
      onOpenChange={state.phase === "running" ? undefined : onClose}
    >
      {step()}
    </DialogFrame>
  );
}
