import { ChevronsUpDown, LayoutDashboard, LogOut, Power, Settings, UserRound } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useLocation } from "wouter";
import { Menu, MenuGroup, MenuItem, MenuSeparator, toast } from "../../design";
import { call } from "../../host";
import { logOut, serverName, useSignedIn } from "../account";
import { UserAvatar, useDisplayName } from "../profile";
import { useLeaveGuard } from "../unsaved";
import { useAppInfo } from "./access";
import { useOpenConsole } from "./console";
import { isAnything, type Loss, unsavedProjects } from "./loss";
import { Offline } from "./Offline";
import { countUnsent } from "./unsent";

const LogOutDialog = lazy(() => import("./LogOutDialog"));

/** The bottom left corner: who is signed in, their settings, and the way out. */
export function AccountArea(): ReactNode {
  const [, navigate] = useLocation();
  const session = useSignedIn();
  const name = useDisplayName();
  const inWindow = useAppInfo().data?.dialogs;
  const openConsole = useOpenConsole();
  const guard = useLeaveGuard();
  const [loss, setLoss] = useState<Loss | null>(null);
  if (!session) return null;
  const { user, server, offline } = session;

  function leave(): void {
    guard(() => {
      // Leaving first lets the workspace save its drafts while there is still an account.
      navigate("~/");
      logOut().catch(toast.error);
    });
  }

  async function askOrLeave(): Promise<void> {
    const [work, unsent, projects] = await Promise.all([
      call("app.work", null),
      countUnsent(),
      unsavedProjects(),
    ]);
    const found = { work, unsaved: [], unsent, projects };
    if (isAnything(found)) setLoss(found);
    else leave();
  }

  const trigger = (
    <button
      type="button"
      className="relative flex h-10 w-full min-w-0 shrink-0 select-none items-center gap-2 rounded-lg pr-2 pl-1.5 text-left -outline-offset-2 transition-colors hover:bg-hover aria-expanded:bg-hover"
    >
      <span className="sr-only">账号：</span>
      <UserAvatar />
      <span className="truncate font-medium text-sm">{name}</span>
      {user.permissions.includes("server.manage") && (
        <span className="shrink-0 text-ink-muted text-xs">管理员</span>
      )}
      <ChevronsUpDown className="ml-auto size-4 text-ink-faint" />
    </button>
  );
  return (
    <>
      {offline && <Offline cause={offline} canCode={user.modules.code} />}
      <Menu side="top" trigger={trigger} className="w-[max(14rem,var(--anchor-width))]">
        <MenuGroup label={`${user.username} · ${serverName(server)}`}>
          <MenuItem icon={UserRound} onClick={() => navigate("~/settings/profile")}>
            个人资料
          </MenuItem>
          <MenuItem icon={Settings} onClick={() => navigate("~/settings")}>
            设置
          </MenuItem>
          {openConsole && (
            <MenuItem icon={LayoutDashboard} onClick={openConsole}>
              打开管理台
            </MenuItem>
          )}
        </MenuGroup>
        <MenuSeparator />
        <MenuItem icon={LogOut} onClick={() => askOrLeave().catch(toast.error)}>
          退出登录
        </MenuItem>
        {inWindow && (
          <MenuItem icon={Power} onClick={() => call("app.requestQuit", null).catch(toast.error)}>
            退出 Makelore
          </MenuItem>
        )}
      </Menu>
      {loss && (
        <Suspense>
          <LogOutDialog loss={loss} onConfirm={leave} onClose={() => setLoss(null)} />
        </Suspense>
      )}
    </>
  );
}
