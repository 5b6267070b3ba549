import type { ReactNode } from "react";
import { type AroundNavHandler, Redirect, useLocation } from "wouter";
import { Page } from "../../design";
import { useUser } from "../account";
import { LeaveGuard } from "../unsaved";
import { devicePages, personalPages } from "./pages";
import { Sidebar } from "./Sidebar";

/** Settings take one entry in the history, so that going back leaves them from any page. */
const inOneEntry: AroundNavHandler = (navigate, to, options) =>
  navigate(to, to.startsWith("/settings") ? { ...options, replace: true } : options);

export function Settings(): ReactNode {
  const [path] = useLocation();
  const signedIn = useUser() !== null;
  const pages = signedIn ? [...personalPages, ...devicePages] : devicePages;
  const page = pages.find((each) => each.path === path);

  return (
    <LeaveGuard aroundNav={inOneEntry}>
      <div className="flex h-full overflow-hidden">
        <Sidebar signedIn={signedIn} />
        <main className="flex min-w-0 flex-1 flex-col">
          {page ? (
            <Page key={page.path} title={page.title}>
              <page.component />
            </Page>
          ) : (
            <Redirect to={pages[0]?.path ?? "~/"} replace />
          )}
        </main>
      </div>
    </LeaveGuard>
  );
}
