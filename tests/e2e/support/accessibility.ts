// axe-core on whatever a Chromium page or the real window shows now.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type Page, test } from "@playwright/test";
import { type Finding, runAxe, settle } from "./in-page.ts";
import { IS_THOROUGH } from "./thorough.ts";
import { WebDriver } from "./webdriver.ts";

/** Whether every screenshot is also checked. CI has no time for that. */
export const CHECKS_EVERY_SCREEN = IS_THOROUGH || process.env.MAKELORE_AXE === "1";

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
const MOST_TRIES = 3;

/** The app's or the console's page in Chromium, or the window's driver. */
type View = Page | WebDriver;

function evaluate<T>(view: View, script: () => T): Promise<T> {
  return view instanceof WebDriver ? view.evaluate(script) : view.evaluate(script);
}

/** The content security policy refuses a script element, but not what a driver evaluates. */
async function loadAxe(view: View): Promise<void> {
  if (await evaluate(view, () => "axe" in window)) return;
  const script = readFileSync(AXE, "utf8");
  if (view instanceof WebDriver) await view.post("/execute/sync", { script, args: [] });
  else await view.evaluate(script);
}

/** Findings of every impact. axe waits on timers, so a fake clock may be fixed but not paused. */
export async function findings(view: View): Promise<Finding[]> {
  await loadAxe(view);
  for (let tries = 1; ; tries++) {
    await evaluate(view, settle);
    const { found, moved } = await evaluate(view, runAxe);
    // Text that is fading has too little contrast, for a moment.
    if (!moved || found.length === 0 || tries === MOST_TRIES) return found;
  }
}

export function isSerious({ impact }: Finding): boolean {
  return impact === "serious" || impact === "critical";
}

function describe({ rule, impact, element, reason }: Finding): string {
  return `${rule} (${impact}) at ${element}: ${reason}`;
}

/** Serious and critical findings fail the test, which goes on. The rest are noted in its report. */
export async function expectAccessible(view: View, screen: string): Promise<void> {
  const found = await findings(view);
  const description = [screen, ...found.map(describe)].join("\n");
  test.info().annotations.push({ type: "axe", description });
  expect.soft(found.filter(isSerious).map(describe), `axe on the screen "${screen}"`).toEqual([]);
}
