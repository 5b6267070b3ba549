import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Menu, MenuGroup, MenuRadioGroup, MenuRadioItem, toast } from "../../../design";
import { call, type PermissionMode } from "../../../host";
import { useConversation } from "../conversation/context";
import { permissionModes, permissions } from "../projects/permissions";

export function PermissionMenu({ mode }: { mode: PermissionMode }): ReactNode {
  const { projectId } = useConversation().ref;
  const { label, icon: Icon } = permissions[mode];

  function change(next: PermissionMode): void {
    call("projects.setPermission", { projectId, mode: next }).catch(toast.error);
  }

  const trigger = (
    <Button variant="ghost" size="sm" title={`权限：${label}`} className="font-normal">
      <span className={clsx("flex items-center gap-1.5", mode === "full" && "text-warning")}>
        <Icon />
        <span className="sr-only">权限：</span>
        {/* Beside a panel the row has room only for the mode that needs watching. */}
        <span className={clsx(mode !== "full" && "@max-lg:sr-only")}>{label}</span>
      </span>
      <ChevronDown className="text-ink-muted" />
    </Button>
  );

  return (
    <Menu side="top" trigger={trigger}>
      <MenuRadioGroup value={mode} onValueChange={change}>
        <MenuGroup label="对这个项目的所有对话生效">
          {permissionModes.map((value) => {
            const { label, ...row } = permissions[value];
            return (
              <MenuRadioItem key={value} value={value} {...row}>
                {label}
              </MenuRadioItem>
            );
          })}
        </MenuGroup>
      </MenuRadioGroup>
    </Menu>
  );
}
