import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton, TextArea, toast } from "../../../design";
import { call, type ModelChoice, type PermissionMode } from "../../../host";
import { useConversation, useView } from "../conversation/context";
import { useUnconfigured } from "../models/offers";
import { Approval } from "./Approval";
import { COMPOSER_ID, focusComposer } from "./focus";
import { ModelMenu } from "./ModelMenu";
import { ModelNotice, Problems } from "./Notices";
import { PermissionMenu } from "./PermissionMenu";
import { Queue } from "./Queue";

function Input({ busy, onSubmit }: { busy: boolean; onSubmit: () => void }): ReactNode {
  const { setDraft, saveDraft } = useConversation();
  const draft = useView((view) => view.draft);

  useEffect(() => {
    focusComposer();
    addEventListener("pagehide", saveDraft);
    return () => removeEventListener("pagehide", saveDraft);
  }, [saveDraft]);

  return (
    <TextArea
      id={COMPOSER_ID}
      aria-label="消息"
      placeholder={busy ? "接着说，会排在这一轮之后" : "说说你想做什么，Shift + Enter 换行"}
      bare
      maxRows={8}
      value={draft}
      onValueChange={setDraft}
      onSubmit={onSubmit}
      onBlur={saveDraft}
      className="px-4 pt-3.5"
    />
  );
}

function AbortButton(): ReactNode {
  const { ref } = useConversation();
  const stopping = useView((view) => view.transcript?.state.run === "stopping");
  const abort = useMutation({
    mutationFn: () => call("conversations.abort", ref),
    onMutate: focusComposer,
    onError: toast.error,
  });
  return (
    <IconButton
      icon={Square}
      label="中止"
      variant="secondary"
      className="[&_svg]:size-3 [&_svg]:fill-current"
      disabled={stopping}
      onClick={() => abort.mutate()}
    />
  );
}

type ComposerProps = { model: ModelChoice | null; permission: PermissionMode };

export function Composer({ model, permission }: ComposerProps): ReactNode {
  const { store, send } = useConversation();
  const request = useView((view) => view.transcript?.state.request);
  const busy = useView((view) => (view.transcript?.state.run ?? "idle") !== "idle");
  const hasText = useView((view) => view.draft.trim() !== "");
  const unconfigured = useUnconfigured(model);

  function submit(): void {
    if (!unconfigured) void send(store.getState().draft);
    focusComposer();
  }

  return (
    <div className="flex max-h-[75%] shrink-0 flex-col px-6 pb-5">
      <div className="mx-auto flex min-h-0 w-full max-w-3xl flex-col gap-2">
        <Problems />
        {unconfigured && <ModelNotice model={model} />}
        <Queue busy={busy} />
        {request && <Approval key={request.id} request={request} />}
        <div className="shrink-0 rounded-2xl border border-line-strong bg-canvas shadow-raised transition-colors has-[textarea:focus]:border-brand-mid">
          <Input busy={busy} onSubmit={submit} />
          <div className="flex items-center gap-1.5 p-2">
            <PermissionMenu mode={permission} />
            <div className="flex-1" />
            <ModelMenu choice={model} />
            {busy && <AbortButton />}
            {(!busy || hasText) && (
              <IconButton
                icon={ArrowUp}
                label="发送"
                variant="primary"
                disabled={!hasText || unconfigured}
                onClick={submit}
              />
            )}
          </div>
        </div>
      </div>
    </div>
  );
}
