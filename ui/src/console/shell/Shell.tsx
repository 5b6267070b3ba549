import { ChevronsUpDown, KeyRound, LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Redirect, useLocation } from "wouter";
import {
  ChangePasswordDialog,
  iconSlotStyle,
  Logo,
  Menu,
  MenuItem,
  NavRow,
  rowStyle,
} from "../../design";
import { api, client } from "../client";
import { ScopeProvider } from "../parts/scope";
import { PasswordsDialog } from "../passwords/PasswordsDialog";
import { roleNames } from "../people/names";
import { pages } from "./pages";
import { useSchool } from "./school";

/** On a 720-pixel screen a browser leaves the page about 600, so the rows close up to fit. */
const groupStyle =
  "flex flex-col gap-px not-first:border-t py-1.5 first:pt-0 empty:hidden [@media(height<44rem)]:py-1 [@media(height<44rem)]:*:h-7";

function Account(): ReactNode {
  const { me } = useSchool();
  const [changing, setChanging] = useState(false);
  const [, navigate] = useLocation();
  const name = me.profile.name || me.username;

  function signOut(): void {
    client.signOut();
    navigate("/");
  }

  return (
    <>
      <Menu
        side="top"
        className="w-(--anchor-width)"
        trigger={
          <button type="button" className={`relative ${rowStyle}`}>
            <span className="sr-only">账号：</span>
            <span className="truncate font-medium">{name}</span>
            <span className="flex-1 whitespace-nowrap text-ink-muted text-xs">
              {roleNames[me.role]}
            </span>
            <ChevronsUpDown className="text-ink-muted" />
          </button>
        }
      >
        <MenuItem icon={KeyRound} onClick={() => setChanging(true)}>
          修改密码
        </MenuItem>
        <MenuItem icon={LogOut} onClick={signOut}>
          退出登录
        </MenuItem>
      </Menu>
      {changing && (
        <ChangePasswordDialog change={api.changePassword} onClose={() => setChanging(false)} />
      )}
    </>
  );
}

export function Shell(): ReactNode {
  const { isAdmin, tenant } = useSchool();
  const [path] = useLocation();
  const groups = Object.entries(pages).map(([name, all]) => ({
    name,
    allowed: all.filter((page) => isAdmin || !page.adminOnly),
  }));
  const current = groups.flatMap(({ allowed }) => allowed).find((page) => page.path === path);

  return (
    <div className="flex h-full min-w-4xl">
      <nav aria-label="管理台" className="flex w-56 shrink-0 flex-col border-r bg-surface">
        <div className="flex items-center gap-2.5 px-4 py-4">
          <Logo className="size-8" />
          <div className="min-w-0">
            <p className="truncate font-semibold">{tenant.name}</p>
            <p className="text-ink-muted text-xs">Works Square 管理台</p>
          </div>
        </div>
        <div className="min-h-0 flex-1 overflow-y-auto px-2">
          {groups.map(({ name, allowed }) => (
            <div key={name} className={groupStyle}>
              {allowed.map(({ path, title, icon: Icon }) => (
                <NavRow key={path} href={path}>
                  <span className={iconSlotStyle}>
                    <Icon />
                  </span>
                  {title}
                </NavRow>
              ))}
            </div>
          ))}
        </div>
        <div className="border-t p-2">
          <Account />
        </div>
      </nav>
      <main className="flex min-w-0 flex-1">
        <ScopeProvider>
          {current ? <current.component /> : <Redirect to="/" replace />}
        </ScopeProvider>
      </main>
      <PasswordsDialog />
    </div>
  );
}
