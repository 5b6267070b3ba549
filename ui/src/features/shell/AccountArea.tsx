import { ChevronsUpDown, LogOut } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useLocation } from "wouter";
import { Avatar, Menu, MenuGroup, MenuItem, toast } from "../../design";
import { call } from "../../host";
import { useUser } from "../account";
import { useAppInfo } from "./access";

type Guarded = {
  /** Lets a workspace with unsaved work ask first. */
  guard?: (logOut: () => void) => void;
};

type AccountMenuProps = Guarded & {
  trigger: ReactElement;
  side: "top" | "bottom";
  align: "start" | "end";
};

export function AccountMenu({
  guard = (leave) => leave(),
  ...placement
}: AccountMenuProps): ReactNode {
  const [, navigate] = useLocation();
  const version = useAppInfo().data?.version ?? "";

  function logOut(): void {
    // Leaving first lets the workspace save its drafts while there is still an account.
    navigate("~/");
    call("account.logout", null).catch(toast.error);
  }

  return (
    <Menu {...placement} className="w-[max(14rem,var(--anchor-width))]">
      <MenuGroup label={`Makelore ${version}`}>
        <MenuItem icon={LogOut} description="正在运行的任务会停止" onClick={() => guard(logOut)}>
          退出登录
        </MenuItem>
      </MenuGroup>
    </Menu>
  );
}

/** The foot of a workspace's sidebar: who is signed in, and the way out. */
export function AccountArea({ guard }: Guarded): ReactNode {
  const user = useUser();
  if (!user) return null;
  return (
    <AccountMenu
      guard={guard}
      side="top"
      align="start"
      trigger={
        <button
          type="button"
          aria-label={`账号：${user.username}`}
          className="flex h-10 w-full shrink-0 select-none items-center gap-2.5 rounded-lg px-2 text-left -outline-offset-2 transition-colors hover:bg-hover aria-expanded:bg-hover"
        >
          <Avatar name={user.username} size="sm" />
          <span className="truncate font-medium text-sm">{user.username}</span>
          {user.admin && <span className="shrink-0 text-ink-muted text-xs">管理员</span>}
          <ChevronsUpDown className="ml-auto size-4 text-ink-faint" />
        </button>
      }
    />
  );
}
