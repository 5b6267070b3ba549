import { ArrowLeft, ArrowUpRight, LayoutDashboard, LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, iconSlotStyle, NavRow, rowStyle } from "../../design";
import { AccountArea, ModuleHome, useOpenConsole } from "../shell";
import { useLeaveGuard } from "../unsaved";
import { devicePages, personalPages, type SettingsPage } from "./pages";

function Group({ title, pages }: { title: string; pages: SettingsPage[] }): ReactNode {
  return (
    <div className="flex flex-col gap-px">
      <h2 className="select-none px-2 py-1 text-ink-muted text-xs">{title}</h2>
      {pages.map(({ path, title, icon: Icon }) => (
        <NavRow key={path} href={path}>
          <span className={iconSlotStyle}>
            <Icon />
          </span>
          {title}
        </NavRow>
      ))}
    </div>
  );
}

export function Sidebar({ signedIn }: { signedIn: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const openConsole = useOpenConsole();
  const guard = useLeaveGuard();
  return (
    <nav aria-label="设置" className="flex w-64 shrink-0 flex-col border-r bg-surface">
      <div className="flex flex-col gap-2 p-2 pb-0">
        <ModuleHome />
        <button
          type="button"
          className={`${rowStyle} text-ink-soft`}
          onClick={() => guard(() => (history.length > 1 ? history.back() : navigate("~/")))}
        >
          <span className={iconSlotStyle}>
            <ArrowLeft />
          </span>
          返回
        </button>
      </div>
      <div className="mt-3 flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-2 pb-2">
        {signedIn && <Group title="我的账号" pages={personalPages} />}
        <Group title="这台电脑" pages={devicePages} />
        {openConsole && (
          <button type="button" className={`${rowStyle} text-ink-soft`} onClick={openConsole}>
            <span className={iconSlotStyle}>
              <LayoutDashboard />
            </span>
            <span className="flex-1">打开管理台</span>
            <ArrowUpRight className="text-ink-faint" />
          </button>
        )}
      </div>
      <div className="border-t p-2">
        {signedIn ? (
          <AccountArea />
        ) : (
          <Button icon={LogIn} className="w-full" onClick={() => navigate("~/login")}>
            登录
          </Button>
        )}
      </div>
    </nav>
  );
}
