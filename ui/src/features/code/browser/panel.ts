// What the interface knows of one project's browser panel. The page itself is the host's.

import { createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Commands } from "../../../host";

export type PreviewRequest = Omit<Commands["preview.open"]["params"], "projectId"> & {
  /** Gives way to a page that is already open. */
  ifBlank?: boolean;
};

type Tool = "console" | "network";

type PanelState = {
  open: boolean;
  /** Its part of the room beside the sidebar, in percent. */
  share: number;
  expanded: boolean;
  tool: Tool | null;
  /** Waits here until the panel is connected to the browser. */
  request: PreviewRequest | null;
  /** The user has opened a page, which takes the keyboard as soon as it is on show. */
  wantsKeyboard: boolean;
};

export type Panel = {
  projectId: string;
  store: StoreApi<PanelState>;
  /** Shows the page that was open, or else the project. */
  show: () => void;
  /** Shows a file, or with null the project's home page. */
  preview: (path: string | null, mode?: PreviewRequest["mode"]) => void;
  close: () => void;
};

const DEFAULT_SHARE = 54;

function recall(key: string): Pick<PanelState, "open" | "share"> {
  try {
    const { open, share } = JSON.parse(localStorage.getItem(key) ?? "{}");
    return { open: open === true, share: Number.isFinite(share) ? share : DEFAULT_SHARE };
  } catch {
    return { open: false, share: DEFAULT_SHARE };
  }
}

export function createPanel(account: string | null, projectId: string): Panel {
  const key = `makelore.${account}.code.browser.${projectId}`;
  const store = createStore<PanelState>(() => ({
    ...recall(key),
    expanded: false,
    tool: null,
    request: null,
    wantsKeyboard: false,
  }));
  store.subscribe(({ open, share }) => {
    try {
      localStorage.setItem(key, JSON.stringify({ open, share }));
    } catch {
      // With storage full or switched off, the panel starts closed next time.
    }
  });
  const set = store.setState;
  return {
    projectId,
    store,
    show: () => set({ open: true, request: { path: null, mode: "auto", ifBlank: true } }),
    preview: (path, mode = "auto") => set({ open: true, request: { path, mode } }),
    close: () => set({ open: false, expanded: false, request: null, wantsKeyboard: false }),
  };
}

/** The current project's. */
export const PanelContext = createContext<Panel | null>(null);

export function usePanel(): Panel {
  const panel = use(PanelContext);
  if (!panel) throw new Error("No project is open");
  return panel;
}

export function usePanelState<Value>(select: (state: PanelState) => Value): Value {
  return useStore(usePanel().store, select);
}
