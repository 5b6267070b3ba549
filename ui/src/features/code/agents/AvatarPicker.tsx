import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import type { ReactNode } from "react";
import { AgentAvatar, avatars } from "./AgentAvatar";

type AvatarPickerProps = { value: string; onValueChange: (value: string) => void };

export function AvatarPicker({ value, onValueChange }: AvatarPickerProps): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <span className="font-medium text-sm">头像</span>
      <RadioGroup
        aria-label="头像"
        value={value}
        onValueChange={(next) => onValueChange(next)}
        className="flex gap-3 px-1 pt-1"
      >
        {avatars.map(({ name, label }) => (
          <Radio.Root
            key={name}
            value={name}
            aria-label={label}
            className="rounded-lg outline-offset-4 ring-brand ring-offset-2 ring-offset-canvas data-checked:ring-2"
          >
            <AgentAvatar avatar={name} size="md" />
          </Radio.Root>
        ))}
      </RadioGroup>
    </div>
  );
}
