// Settings on a fake host, for tests.

import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { Route, Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { AccountScope } from "../../app/AccountScope";
import { type AppInfo, createQueryClient } from "../../host";
import { type FakeHost, fakeHost, type Handlers, signedIn, type Values } from "../../test-host";
import { SessionProvider } from "../account";
import { ProfileProvider } from "../profile";
import { Settings } from "./Settings";

const info: AppInfo = {
  version: "2.0.0",
  dialogs: true,
  system: "Debian GNU/Linux 12 x86_64",
  packaged: true,
};

/** Opens a page, coming from Code. */
export function open(page: string, handlers: Handlers = {}, values: Values = {}): FakeHost {
  const host = fakeHost(
    { "app.info": () => info, ...handlers },
    {
      "account.session": signedIn("xiaoming"),
      "profile.watch": { name: "小明", age: null, gender: null, avatar: null, confirmed: true },
      ...values,
    },
  );
  history.replaceState(null, "", "#/code");
  history.pushState(null, "", `#/settings/${page}`);
  render(
    <QueryClientProvider client={createQueryClient()}>
      <SessionProvider>
        <ProfileProvider>
          <Router hook={useHashLocation}>
            <Route path="/code">工作区</Route>
            <Route path="/settings" nest>
              <AccountScope>
                <Settings />
              </AccountScope>
            </Route>
          </Router>
        </ProfileProvider>
      </SessionProvider>
    </QueryClientProvider>,
  );
  return host;
}

export async function press(name: string | RegExp, role = "button"): Promise<void> {
  await userEvent.click(await screen.findByRole(role, { name }));
}

export async function fill(label: string, text: string): Promise<void> {
  await userEvent.clear(await screen.findByLabelText(label));
  await userEvent.paste(text);
}

export function typedIn(label: string): string {
  return screen.getByLabelText<HTMLInputElement>(label).value;
}
