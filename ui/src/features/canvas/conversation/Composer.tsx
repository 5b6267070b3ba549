import { useMutation } from "@tanstack/react-query";
import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton, toast } from "../../../design";
import { call, type Workspace } from "../../../host";
import { PictureButton, pastePictures } from "../../composing";
import { MissingAbility, Trouble, useExplained } from "../../services";
import { attachFirst } from "../actions";
import { mediumOf, stateOf, titleOf } from "../fields";
import { reveal } from "../form/reveal";
import { focusMessage, MessageBox } from "../MessageBox";
import { useStudio, useView } from "../state/context";
import { runningRun } from "../state/shown";

export function Composer({ workspace }: { workspace: Workspace }): ReactNode {
  const studio = useStudio();
  const draft = useView((view) => view.draft);
  const sending = useView((view) => view.outgoing !== null);
  const error = useView((view) => view.sayError);
  const runId = useView((view) => runningRun(view)?.id);
  const explained = useExplained("chat", error, studio.dismissSayError);
  const stop = useMutation({
    mutationFn: (runId: string) => call("canvas.stopRun", { workspaceId: workspace.id, runId }),
    onMutate: focusMessage,
    onError: toast.error,
  });
  const attach = (files: File[]) => attachFirst(studio, files);
  const { form, assets, runs } = workspace;
  const reference = assets.find(({ id }) => id === stateOf(form, "reference").value);
  const role = titleOf("reference", mediumOf(form));

  return (
    <div className="shrink-0 px-5 pb-4">
      <div className="mx-auto flex max-w-3xl flex-col gap-2">
        <MissingAbility ability="chat">现在也可以直接填右边的表单。</MissingAbility>
        {error && !explained && <Trouble problem={error} />}
        <MessageBox
          value={draft}
          onValueChange={studio.setDraft}
          placeholder={runs.length > 0 ? "还想改哪里？接着说" : "想画什么，用在哪里？"}
          busy={sending || runId !== undefined}
          onSend={() => studio.say()}
          onPaste={(event) => pastePictures(event, attach)}
          tools={
            <>
              <PictureButton label={`添加${role}`} onFiles={attach} />
              {reference && (
                <button
                  type="button"
                  onClick={() => reveal("reference")}
                  className="truncate rounded-md bg-brand-soft px-2 py-0.5 text-brand text-xs"
                >
                  {role}：{reference.name}
                </button>
              )}
            </>
          }
          stop={
            runId && (
              <IconButton
                // Not the send button's element, or a double click on that would stop the answer.
                key="stop"
                icon={Square}
                label="停止回答"
                variant="secondary"
                className="[&_svg]:size-3 [&_svg]:fill-current"
                onClick={() => stop.mutate(runId)}
              />
            )
          }
        />
      </div>
    </div>
  );
}
