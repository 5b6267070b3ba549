import type { ReactNode } from "react";
import type { Preset, Provider } from "../../host";
import { ProviderIcon } from "../../services";
import { StarterCards } from "./StarterCards";

/** These have their place among the starter cards. */
const STARTERS_ONLY: readonly Provider[] = ["ollama", "lmstudio"];

type ProviderChooserProps = { presets: Preset[]; onPick: (provider: Provider) => void };

export function ProviderChooser({ presets, onPick }: ProviderChooserProps): ReactNode {
  return (
    <div className="flex flex-col gap-5">
      <section>
        <h3 className="mb-2 font-medium text-sm">已经有密钥</h3>
        <div className="grid grid-cols-3 gap-2">
          {presets
            .filter(({ provider }) => !STARTERS_ONLY.includes(provider))
            .map(({ provider, name }, index) => (
              <button
                key={provider}
                type="button"
                // biome-ignore lint/a11y/noAutofocus: going back a step removes the button that had the focus.
                autoFocus={index === 0}
                className="flex h-11 items-center gap-2.5 rounded-xl border px-2 text-left transition-colors hover:border-brand-mid hover:bg-surface data-wide:col-span-3"
                data-wide={provider === "custom" || undefined}
                onClick={() => onPick(provider)}
              >
                <ProviderIcon provider={provider} />
                <span className="truncate font-medium">{name}</span>
                {provider === "custom" && (
                  <span className="text-ink-muted text-sm">任何兼容 OpenAI 接口的服务</span>
                )}
              </button>
            ))}
        </div>
      </section>
      <StarterCards onPick={onPick} />
    </div>
  );
}
