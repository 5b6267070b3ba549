import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import type { ReactNode } from "react";
import type { PermissionMode } from "../../../host";
import { permissionModes, permissions } from "./permissions";

type PermissionPickerProps = {
  value: PermissionMode;
  onValueChange: (value: PermissionMode) => void;
};

export function PermissionPicker({ value, onValueChange }: PermissionPickerProps): ReactNode {
  return (
    <RadioGroup
      aria-label="权限模式"
      value={value}
      onValueChange={(next) => onValueChange(next)}
      className="grid grid-cols-2 gap-2"
    >
      {permissionModes.map((mode) => {
        const { label, description, icon: Icon } = permissions[mode];
        return (
          <Radio.Root
            key={mode}
            value={mode}
            className="flex cursor-default select-none gap-2.5 rounded-xl border p-3 transition-colors hover:bg-surface data-checked:border-brand data-checked:bg-brand-soft/60"
          >
            <Icon className="mt-0.75 text-brand" />
            <span>
              <span className="block font-medium">{label}</span>
              <span className="text-ink-muted text-sm">{description}</span>
            </span>
          </Radio.Root>
        );
      })}
    </RadioGroup>
  );
}
