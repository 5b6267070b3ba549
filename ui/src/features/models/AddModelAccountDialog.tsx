import { type ReactNode, type RefObject, useState } from "react";
import { Button, DialogBody, DialogFrame, LoadFailed, Loading } from "../../design";
import type { ModelAccount, Preset, Provider } from "../../host";
import { AccountForm } from "./AccountForm";
import { type Draft, newDraft } from "./draft";
import { Guide } from "./Guide";
import { ProviderChooser } from "./ProviderChooser";
import { useModelAccounts, usePresets } from "./queries";

type AddModelAccountDialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onAdded?: (account: ModelAccount) => void;
  /** Skips the choice of service. */
  startWith?: Provider;
  fallbackFocus?: RefObject<HTMLElement | null>;
};

export function AddModelAccountDialog({
  open,
  onOpenChange,
  onAdded,
  startWith,
  fallbackFocus,
}: AddModelAccountDialogProps): ReactNode {
  const presets = usePresets();
  const names = useModelAccounts().data?.map(({ name }) => name) ?? [];
  const [step, setStep] = useState<Provider | "choose">();
  // One draft per service: going back or closing loses nothing, and no key reaches another service.
  const [drafts, setDrafts] = useState<Partial<Record<Provider, Draft>>>({});
  const [saved, setSaved] = useState(false);

  const preset = presets.data?.find(({ provider }) => provider === (step ?? startWith));
  const draft = preset && drafts[preset.provider];
  if (open && preset && !draft)
    setDrafts({ ...drafts, [preset.provider]: newDraft(preset, names) });

  function form(preset: Preset, draft: Draft): ReactNode {
    const { provider } = preset;
    return (
      <AccountForm
        key={draft.accountId}
        preset={preset}
        draft={draft}
        guide={<Guide preset={preset} />}
        leave={<Button onClick={() => setStep("choose")}>上一步</Button>}
        onChange={(change) =>
          setDrafts((all) => ({ ...all, [provider]: { ...draft, ...all[provider], ...change } }))
        }
        onSaved={(account) => {
          setSaved(true);
          onOpenChange(false);
          onAdded?.(account);
        }}
      />
    );
  }

  function reset(): void {
    setStep(undefined);
    setSaved(false);
    if (saved) setDrafts({});
  }

  return (
    <DialogFrame
      open={open}
      onOpenChange={onOpenChange}
      onClosed={reset}
      fallbackFocus={fallbackFocus}
      size="lg"
      holdsForm={preset !== undefined}
      title={preset ? `添加模型账号 · ${preset.name}` : "添加模型账号"}
      description={!preset && "智能体靠大模型来思考。选择你要使用的模型服务。"}
    >
      {preset && draft ? (
        form(preset, draft)
      ) : (
        <DialogBody>
          {presets.data && <ProviderChooser presets={presets.data} onPick={setStep} />}
          {presets.error && <LoadFailed error={presets.error} onRetry={presets.refetch} />}
          {presets.isPending && <Loading />}
        </DialogBody>
      )}
    </DialogFrame>
  );
}
