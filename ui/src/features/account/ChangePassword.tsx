import type { ReactNode } from "react";
import { ChangePasswordDialog } from "../../design";
import { call } from "../../host";
import { useSignedIn } from "./session";

export function ChangePassword({ onClose }: { onClose: () => void }): ReactNode {
  const atSchool = Boolean(useSignedIn()?.server.address);
  return (
    <ChangePasswordDialog
      change={(current, password) => call("account.changePassword", { current, password })}
      hint={atSchool && "忘了当前密码？请找老师重设。"}
      onClose={onClose}
    />
  );
}
