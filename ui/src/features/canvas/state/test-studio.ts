// A workspace that is being followed, against a fake host.

import { onTestFinished } from "vitest";
import type { Workspace } from "../../../host";
import { type FakeHost, fakeHost, type Handlers, refuse } from "../../../test-host";
import { workspaceWith } from "../test-data";
import type { StudioState } from "./state";
import { createStudio, type Studio } from "./studio";

type Opened = {
  host: FakeHost;
  studio: Studio;
  state: () => StudioState;
  /** The server's workspace is now this. */
  becomes: (changes?: Partial<Workspace>) => void;
};

export function open(handlers: Handlers): Opened {
  const host = fakeHost({ "canvas.draft": () => "", "canvas.setDraft": () => null, ...handlers });
  const studio = createStudio("w");
  const becomes: Opened["becomes"] = (changes) =>
    host.emit("canvas.watch", { type: "workspace", workspace: workspaceWith(changes) });
  studio.watch();
  becomes();
  onTestFinished(studio.forget);
  return { host, studio, state: studio.store.getState, becomes };
}

export const lost = (): Promise<never> => refuse("unreachable", "连不上服务器。");
