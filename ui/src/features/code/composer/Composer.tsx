import { ArrowUp, Square } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton, onMac, Tooltip } from "../../../design";
import type { ModelChoice, PermissionMode } from "../../../host";
import { MicrophoneButton, RecordingBar, useDictation, VoiceProblem } from "../../composing";
import { Points } from "../../services";
import { usePanel, usePanelState } from "../browser/panel";
import { ChangesBar } from "../changes";
import { useConversation, useView } from "../conversation/context";
import { useAbort } from "../conversation/RunControls";
import { type Delivery, hasContent, isBusy } from "../conversation/store";
import { findOffer } from "../models/choice";
import { FixAccountButton } from "../models/FixAccountButton";
import { useAbility, useOffers, useUnconfigured } from "../models/offers";
import { focusComposer } from "./focus";
import { Input } from "./Input";
import { insertAtCaret } from "./insert";
import { ModelMenu } from "./ModelMenu";
import { ModelNotice, Problems, RuntimeNotice } from "./Notices";
import { PermissionMenu } from "./PermissionMenu";
import { DraftPictures, PickPictures } from "./Pictures";
import { Queue } from "./Queue";
import { Requests } from "./Requests";
import { Usage } from "./Usage";

const COMMAND_KEY = onMac ? "⌘" : "Ctrl";

type SendProps = { busy: boolean; blocked: boolean; onSend: (delivery: Delivery) => void };

function SendButtons({ busy, blocked, onSend }: SendProps): ReactNode {
  const ready = useView(hasContent) && !blocked;
  const abort = useAbort();
  if (!busy) {
    return (
      <IconButton
        icon={ArrowUp}
        label="发送"
        variant="primary"
        disabled={!ready}
        onClick={() => onSend("followUp")}
      />
    );
  }
  return (
    <>
      {ready && (
        <>
          <Tooltip content={`当前这一步做完就告诉它（${COMMAND_KEY} + Enter）`}>
            <Button size="sm" onClick={() => onSend("steer")}>
              引导
            </Button>
          </Tooltip>
          <Tooltip content="等这一轮结束再发送（Enter）">
            <Button size="sm" variant="primary" onClick={() => onSend("followUp")}>
              排队
            </Button>
          </Tooltip>
        </>
      )}
      <IconButton
        icon={Square}
        label="中止"
        variant="secondary"
        className="[&_svg]:size-3 [&_svg]:fill-current"
        {...abort}
      />
    </>
  );
}

function Changes(): ReactNode {
  const { ref } = useConversation();
  const summary = useView((view) => view.transcript?.state.changes ?? null);
  const { show } = usePanel();
  const previewing = usePanelState(({ open }) => open);
  return <ChangesBar at={ref} summary={summary} onPreview={previewing ? undefined : show} />;
}

type ComposerProps = { model: ModelChoice | null; permission: PermissionMode };

export function Composer({ model, permission }: ComposerProps): ReactNode {
  const { ref, submit } = useConversation();
  const busy = useView(isBusy);
  const unconfirmed = useView((view) => view.transcript?.state.unconfirmed ?? false);
  const unconfigured = useUnconfigured(model);
  const offer = findOffer(useOffers() ?? [], model);
  const abilities = offer?.model;
  const dictation = useDictation("code", (text) => insertAtCaret(ref, text), {
    focus: focusComposer,
    missing: useAbility("transcription")?.state === "missing",
  });
  const dictating = dictation.state.phase !== "idle";
  const blocked = unconfigured || unconfirmed;

  function send(delivery: Delivery): void {
    // Enter ends what is being said. The user reads the words before they are sent.
    if (dictating) dictation.finish();
    else if (!blocked) void submit(delivery);
    focusComposer();
  }

  return (
    <div className="flex max-h-[85%] shrink-0 flex-col px-6 pb-5">
      <div className="@container mx-auto flex min-h-0 w-full max-w-3xl flex-col gap-2">
        <Problems />
        <VoiceProblem dictation={dictation} NextStep={FixAccountButton} />
        {unconfigured ? <ModelNotice model={model} /> : <RuntimeNotice />}
        {/* In a small window these give way to the request that the run is waiting on. */}
        <div className="flex shrink-1000 flex-col gap-2 overflow-y-auto empty:hidden">
          <Changes />
          <Queue busy={busy} />
        </div>
        <Requests />
        <div className="relative shrink-0 rounded-2xl border border-line-strong bg-canvas shadow-raised transition-colors has-[textarea:focus]:border-brand-mid">
          <DraftPictures blind={abilities?.vision === false} />
          <Input busy={busy} onSubmit={send} />
          {dictating && <RecordingBar dictation={dictation} />}
          <div hidden={dictating} className="flex flex-wrap items-center justify-end gap-1.5 p-2">
            <div className="flex flex-1 items-center">
              <PickPictures />
              <PermissionMenu mode={permission} />
            </div>
            <div className="flex flex-wrap items-center justify-end gap-1.5">
              <div className="flex items-center">
                {offer?.account.provider === "school" && <Points busy={busy} />}
                <Usage contextWindow={abilities?.contextWindow} />
                <ModelMenu choice={model} />
                <MicrophoneButton dictation={dictation} />
              </div>
              <SendButtons busy={busy} blocked={blocked} onSend={send} />
            </div>
          </div>
        </div>
      </div>
    </div>
  );
}
