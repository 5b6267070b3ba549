import "../design/fonts.css";
import { StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "../design";
import { App } from "./App";

/** Longer than a click, in case the release never comes. */
const PRESS_MS = 1000;

/** A card that is replaced between the press and the release would get no click. */
function untilReleased(root: Element): Promise<unknown> {
  if (!root.querySelector("a:active")) return Promise.resolve();
  return new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, PRESS_MS);
  });
}

/** Takes over from the launcher that the page came with. */
export async function start(): Promise<void> {
  const root = document.getElementById("root");
  if (!root) throw new Error("index.html has no #root");
  await untilReleased(root);
  const focused = root.querySelector("a:focus")?.getAttribute("href");
  flushSync(() =>
    createRoot(root).render(
      <StrictMode>
        <ErrorBoundary>
          <App />
        </ErrorBoundary>
      </StrictMode>,
    ),
  );
  if (focused) root.querySelector<HTMLElement>(`a[href="${focused}"]`)?.focus();
}
