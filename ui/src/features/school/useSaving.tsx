import { type ReactNode, useState } from "react";
import { Button, DialogBody, Notice, Running } from "../../design";
import { type HostError, type Streams, useJob } from "../../host";

export type Savable = { projectId: string; name: string };
type IfNewer = Streams["school.save"]["params"]["ifNewer"];

export type Saving = {
  /** Saves them one after another, and stops at the first failure. */
  start: (projects: Savable[]) => void;
  /** A dialog's body while a save runs or waits for a choice, and otherwise null. */
  step: ReactNode;
  /** The failure that ended the last attempt, which names its project. */
  error: HostError | null;
  reset: () => void;
};

type ConflictProps = { name: string; onChoose: (ifNewer: IfNewer) => void; onCancel: () => void };

function Conflict({ name, onChoose, onCancel }: ConflictProps): ReactNode {
  return (
    <DialogBody
      footer={
        <>
          <Button onClick={onCancel}>取消</Button>
          <Button className="text-danger!" onClick={() => onChoose("overwrite")}>
            覆盖学校的版本
          </Button>
          <Button autoFocus variant="primary" onClick={() => onChoose("copy")}>
            两份都保留
          </Button>
        </>
      }
    >
      <Notice tone="warning">
        <p className="font-medium">学校里的“{name}”是从别处保存的，和这里的不一样。</p>
        <p className="mt-1 text-ink-soft">
          都保留，这里的会换个名字另存；覆盖，学校里那一份就没有了。
        </p>
      </Notice>
    </DialogBody>
  );
}

export function useSaving(onSaved: (notes: string[]) => void): Saving {
  const job = useJob("school.save");
  const [{ left, notes }, setProgress] = useState({ left: [] as Savable[], notes: [] as string[] });

  function run(projects: Savable[], earlier: string[], ifNewer: IfNewer): void {
    const [first, ...rest] = projects;
    setProgress({ left: projects, notes: earlier });
    if (!first) onSaved(earlier);
    else
      job.start({ projectId: first.projectId, ifNewer }, (more) =>
        run(rest, [...earlier, ...more], "ask"),
      );
  }

  const { state, reset } = job;
  const name = left[0]?.name ?? "";
  const error = state.phase === "idle" ? state.error : null;

  function step(): ReactNode {
    if (state.phase === "running")
      return <Running {...state} label={`正在保存“${name}”`} onCancel={reset} />;
    if (error?.code !== "conflict") return null;
    return (
      <Conflict name={name} onChoose={(ifNewer) => run(left, notes, ifNewer)} onCancel={reset} />
    );
  }

  return {
    start: (projects) => run(projects, [], "ask"),
    step: step(),
    error: error && { ...error, message: `“${name}”没有保存成功。${error.message}` },
    reset,
  };
}
