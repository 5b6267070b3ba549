import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, type ReactNode, useState } from "react";
import { Redirect, Route, Router, Switch } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { Toaster } from "../design";
import { LoginPage, SessionProvider } from "../features/account";
import { LauncherPage } from "../features/launcher";
import { modulePath } from "../features/shell";
import { createQueryClient } from "../host";
import { usePresence } from "./presence";
import { Workspace } from "./Workspace";

const Code = lazy(() => import("../features/code"));

function Routes(): ReactNode {
  usePresence();
  return (
    <Switch>
      <Route path="/" component={LauncherPage} />
      <Route path="/login" component={LoginPage} />
      <Route path={modulePath("code")} nest>
        <Workspace module="code">
          <Code />
        </Workspace>
      </Route>
      <Redirect to="/" replace />
    </Switch>
  );
}

export function App(): ReactNode {
  // This cache is for what belongs to the computer. Each `Workspace` has its user's own.
  const [queries] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queries}>
      <SessionProvider>
        <Router hook={useHashLocation}>
          <Routes />
        </Router>
      </SessionProvider>
      <Toaster />
    </QueryClientProvider>
  );
}
