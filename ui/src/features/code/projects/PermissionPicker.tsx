import type { ReactNode } from "react";
import { ChoiceCards } from "../../../design";
import type { PermissionMode } from "../../../host";
import { permissionModes, permissions } from "./permissions";

type PermissionPickerProps = {
  value: PermissionMode;
  onValueChange: (value: PermissionMode) => void;
};

const options = permissionModes.map((value) => ({ value, ...permissions[value] }));

export function PermissionPicker(picked: PermissionPickerProps): ReactNode {
  return <ChoiceCards {...picked} label="权限模式" options={options} className="grid-cols-2" />;
}
