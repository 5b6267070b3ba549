import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Redirect, Route, Router, Switch, useRoute, useSearch } from "wouter";
import { Toaster } from "../design";
import { LoginPage, SessionProvider, useAccountKey, useSignedIn } from "../features/account";
import { LauncherPage } from "../features/launcher";
import { FirstLogin, ProfileProvider, useProfile } from "../features/profile";
import { modulePath, QuitGuard } from "../features/shell";
import { UpdateGuard } from "../features/update";
import { createQueryClient } from "../host";
import { AccountScope, useLeaveWithAccount } from "./AccountScope";
import { useActivity } from "./activity";
import { useAddress } from "./address";
import { useSingleClicks } from "./clicks";
import { useDrawingMode } from "./drawing";
import { useLinks } from "./links";
import { usePresence } from "./presence";
import { useReady } from "./ready";
import { useStallReports } from "./stalls";
import { Workspace } from "./Workspace";

const Canvas = lazy(() => import("../features/canvas"));
const Code = lazy(() => import("../features/code"));
const Learning = lazy(() => import("../features/learning"));
const Robot = lazy(() => import("../features/robot"));
const Settings = lazy(() => import("../features/settings"));

/** Short and older addresses of Code's pages. */
const codeAliases = {
  "/deliverables": "/deliverables",
  "/plugins": "/plugins",
  "/plugin-marketplace": "/plugins?filter=official",
  "/my-plugins": "/plugins?filter=mine",
  "/project-plugins": "/plugins?filter=project",
};

function IntoCode({ path }: { path: string }): ReactNode {
  const search = useSearch();
  const kept = search && `${path.includes("?") ? "&" : "?"}${search}`;
  return <Redirect to={modulePath("code") + path + kept} replace />;
}

function Routes(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={LauncherPage} />
      <Route path="/login">
        <Suspense fallback={<div className="h-full bg-surface" />}>
          <LoginPage />
        </Suspense>
      </Route>
      <Route path="/settings" nest>
        <AccountScope>
          <Settings />
        </AccountScope>
      </Route>
      <Route path={modulePath("code")} nest>
        <Workspace module="code">
          <Code />
        </Workspace>
      </Route>
      <Route path={modulePath("canvas")} nest>
        <Workspace module="canvas">
          <Canvas />
        </Workspace>
      </Route>
      <Route path={modulePath("robot")} nest>
        <Workspace module="robot">
          <Robot />
        </Workspace>
      </Route>
      <Route path={modulePath("learning")} nest>
        <Workspace module="learning">
          <Learning />
        </Workspace>
      </Route>
      {Object.entries(codeAliases).map(([alias, path]) => (
        <Route key={alias} path={alias}>
          <IntoCode path={path} />
        </Route>
      ))}
      <Redirect to="/" replace />
    </Switch>
  );
}

function Welcome(): ReactNode {
  const session = useSignedIn();
  const profile = useProfile().data;
  // The login page may still be showing a new account's recovery code.
  const [atLogin] = useRoute("/login");
  if (!session || !profile || profile.confirmed || atLogin) return null;
  return (
    <Suspense>
      <FirstLogin profile={profile} server={session.server} />
    </Suspense>
  );
}

function Screen(): ReactNode {
  useReady();
  usePresence();
  useActivity();
  useStallReports();
  useDrawingMode();
  useSingleClicks();
  useLeaveWithAccount();
  useLinks();
  return (
    <>
      {/* First, so that a new account's toaster is listening before its pages speak. */}
      <Toaster key={useAccountKey()} />
      <Routes />
      <Welcome />
      <QuitGuard />
      <UpdateGuard />
    </>
  );
}

export function App(): ReactNode {
  // This cache is for what belongs to the computer. Each `AccountScope` has its user's own.
  const [queries] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queries}>
      <SessionProvider>
        <ProfileProvider>
          <Router hook={useAddress}>
            <Screen />
          </Router>
        </ProfileProvider>
      </SessionProvider>
    </QueryClientProvider>
  );
}
