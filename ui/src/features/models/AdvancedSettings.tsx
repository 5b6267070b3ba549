import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Select, TextInput } from "../../design";
import { parseContext } from "../../services";
import type { ModelDraft } from "./draft";

const visionOptions = [
  { value: "auto", label: "自动" },
  { value: "yes", label: "支持" },
  { value: "no", label: "不支持" },
] as const;

const visionValues = { auto: null, yes: true, no: false };

const rowStyle = "grid grid-cols-[minmax(0,1fr)_8rem_10rem] items-center gap-3";

type AdvancedSettingsProps = {
  models: ModelDraft[];
  /** What to say when a context size cannot be read. */
  error: string | undefined;
  onChange: (models: ModelDraft[]) => void;
};

export function AdvancedSettings({ models, error, onChange }: AdvancedSettingsProps): ReactNode {
  const [open, setOpen] = useState(false);
  // Stays open afterwards, so that it does not fold away as the mistake is corrected.
  if (error && !open) setOpen(true);

  function change(id: string, settings: Partial<ModelDraft>): void {
    onChange(models.map((model) => (model.id === id ? { ...model, ...settings } : model)));
  }

  if (models.length === 0) return null;
  return (
    <div className="flex flex-col gap-2 text-sm">
      <button
        type="button"
        aria-expanded={open}
        className="group flex w-fit items-center gap-0.5 rounded-xs text-ink-soft hover:text-ink"
        onClick={() => setOpen(!open)}
      >
        高级设置
        <ChevronRight className="transition-transform group-aria-expanded:rotate-90" />
      </button>
      {open && (
        <>
          <div className={`${rowStyle} text-ink-muted text-xs`}>
            <span>“自动”按模型 ID 判断，判断不准时再改。</span>
            <span>图片理解</span>
            <span>上下文长度（Token）</span>
          </div>
          {models.map(({ id, vision, context }) => (
            <div key={id} className={rowStyle}>
              <span title={id} className="truncate">
                {id}
              </span>
              <Select
                aria-label={`${id} 的图片理解`}
                options={visionOptions}
                value={
                  visionOptions.find(({ value }) => visionValues[value] === vision)?.value ?? null
                }
                onValueChange={(value) => change(id, { vision: visionValues[value] })}
              />
              <TextInput
                aria-label={`${id} 的上下文长度`}
                aria-invalid={Boolean(error) && parseContext(context) === "invalid"}
                placeholder="自动，或如 128K"
                value={context}
                onValueChange={(next) => change(id, { context: next })}
              />
            </div>
          ))}
          {error && (
            <p role="alert" className="text-right text-danger text-xs">
              {error}
            </p>
          )}
        </>
      )}
    </div>
  );
}
