// The whole app against a fake host.

import { configure, render, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, vi } from "vitest";
import type { Profile, ServerStatus, Session } from "../host";
import { type FakeHost, fakeHost, type Handlers, type Values } from "../test-host";
import { App } from "./App";

// Screens are compiled when first shown, which takes seconds on a busy machine.
configure({ asyncUtilTimeout: 30_000 });
vi.setConfig({ testTimeout: 60_000 });

export const signedOut: Session = { state: "signedOut", notice: null };

export const localServer: ServerStatus = {
  address: null,
  insecure: false,
  recent: [],
  problem: null,
  needsFirstAccount: false,
  sms: false,
  remembering: "available",
  rememberedUsername: null,
};

export const profile: Profile = {
  name: "",
  age: null,
  gender: null,
  avatar: null,
  confirmed: true,
};

export function start(
  hash: string,
  session: Session | undefined,
  handlers: Handlers = {},
  streams: Values = {},
): FakeHost {
  history.replaceState(null, "", hash);
  const host = fakeHost(
    {
      "app.info": () => ({
        version: "2.0.0",
        dialogs: false,
        system: "Linux",
        packaged: true,
      }),
      "app.setPresence": () => null,
      "app.work": () => [],
      "account.server": () => localServer,
      "account.logout": () => null,
      ...handlers,
    },
    { "account.session": session, "profile.watch": profile, ...streams },
  );
  render(<App />);
  return host;
}

export const arrivesAt = (hash: string): Promise<void> =>
  waitFor(() => expect(location.hash).toBe(hash));

export const press = async (name: string | RegExp, role = "button"): Promise<void> =>
  userEvent.click(await screen.findByRole(role, { name }));

/** Replaces the text of the last field with each label, which is a dialog's if one is open. */
export async function fill(values: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(values)) {
    const field = (await screen.findAllByLabelText(label, { selector: "input" })).at(-1);
    if (!field) throw new Error(`No field is labelled ${label}`);
    await userEvent.clear(field);
    if (text) await userEvent.type(field, text);
  }
}

export const alerts = async (): Promise<string[]> =>
  (await screen.findAllByRole("alert")).map((alert) => alert.textContent);
