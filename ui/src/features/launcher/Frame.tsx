// The launcher's layout. The build draws it too, so it imports nothing that needs a window or the host.

import type { ReactNode } from "react";
import { Logo } from "../../design/Logo";
import type { Module } from "../../host";
import { moduleIds } from "../shell/modules";
import { type Access, ModuleCard } from "./ModuleCard";

export const MOTTO = "和 AI 一起，把想法做成作品";

type FrameProps = {
  notice?: ReactNode;
  greeting: ReactNode;
  problem?: ReactNode;
  accessOf: (module: Module) => Access;
  /** The footer. */
  children?: ReactNode;
};

export function Frame({ notice, greeting, problem, accessOf, children }: FrameProps): ReactNode {
  return (
    <div className="flex h-full flex-col overflow-y-auto bg-surface">
      <header className="flex h-16 shrink-0 select-none items-center justify-between gap-6 px-4">
        <div className="flex items-center gap-2.5 font-semibold text-lg tracking-tight">
          <Logo className="size-7" />
          Makelore
        </div>
        {notice}
      </header>
      <main className="m-auto w-full max-w-272 px-8 2xl:max-w-7xl">
        <div className="select-none text-center">
          {/* The indent balances the empty half of the closing full stop. */}
          <h1 className="indent-[0.6em] font-semibold text-[2.75rem] leading-tight tracking-wide 2xl:text-6xl">
            一念成<span className="text-spark">光</span>，万物可创。
          </h1>
          <p className="mt-3 truncate text-ink-muted text-lg">{greeting}</p>
        </div>
        {problem}
        <ul aria-label="模块" className="mt-10 grid select-none gap-5 min-[56rem]:grid-cols-2">
          {moduleIds.map((module) => (
            <li key={module}>
              <ModuleCard module={module} access={accessOf(module)} />
            </li>
          ))}
        </ul>
      </main>
      {/* One row of a fixed height, so that going offline does not move the cards. */}
      <footer className="grid h-14 shrink-0 grid-cols-[fit-content(16rem)_auto] justify-start items-center gap-2 px-2">
        {children}
      </footer>
    </div>
  );
}
