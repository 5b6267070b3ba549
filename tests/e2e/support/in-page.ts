// Functions that are sent to the window as text. Each must stand alone.

import type * as TestingLibrary from "@testing-library/dom";
import type Axe from "axe-core";

declare global {
  interface Window {
    TestingLibraryDom: typeof TestingLibrary;
    axe: typeof Axe;
    journeyProblems?: string[];
    journeySounds?: { seconds: number; muted: boolean }[];
  }
}

export interface Query {
  by: "role" | "label" | "text";
  role?: string;
  text?: string;
  exact?: boolean;
}

/** The visible elements that match the last query, inside matches of those before it. */
export function findAll(queries: Query[]): HTMLElement[] {
  const { queryAllByLabelText, queryAllByRole } = window.TestingLibraryDom;
  let found = [document.body];
  for (const { by, role = "", text, exact } of queries) {
    const matches = (raw: string | null): boolean => {
      const words = (raw ?? "").replace(/\s+/g, " ").trim();
      return text === undefined || (exact ? words === text : words.includes(text));
    };
    const inside = found.flatMap((scope) => {
      if (by === "role") return queryAllByRole(scope, role, { name: matches });
      if (by === "label") return queryAllByLabelText(scope, matches);
      const holds = (element: Element): boolean => matches(element.textContent);
      return [...scope.querySelectorAll<HTMLElement>("*")].filter(
        (element) => holds(element) && ![...element.children].some(holds),
      );
    });
    found = [...new Set(inside)].filter(
      (element) =>
        element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible",
    );
  }
  return found;
}

/** WebKit's driver has no log, so the page keeps one. It misses what happened while loading. */
export function recordProblems(): void {
  const problems: string[] = [];
  window.journeyProblems = problems;
  addEventListener("error", (event) => problems.push(`${event.message} ${event.filename}`));
  addEventListener("unhandledrejection", ({ reason }) =>
    problems.push(reason instanceof Error ? String(reason) : JSON.stringify(reason)),
  );
  addEventListener("securitypolicyviolation", (event) =>
    problems.push(`${event.violatedDirective} refused ${event.blockedURI}`),
  );
  const log = console.error;
  console.error = (...args) => {
    problems.push(args.join(" "));
    log(...args);
  };
}

/** Whether the element, or anything around it, is still sliding or fading into place. */
export function isMoving(element: Element): boolean {
  for (let part: Element | null = element; part; part = part.parentElement) {
    // Base UI holds a part at its starting place for a frame before the transition exists.
    if (part.hasAttribute("data-starting-style")) return true;
    const ends = ({ effect }: Animation) => Number.isFinite(effect?.getComputedTiming().endTime);
    if (part.getAnimations().some((motion) => ends(motion) && motion.playState === "running")) {
      return true;
    }
  }
  return false;
}

/** Without the two frames at the end, a screenshot often shows the screen before. */
export async function settle(): Promise<void> {
  await document.fonts.ready;
  const ending = document
    .getAnimations()
    .filter(({ effect }) => Number.isFinite(effect?.getComputedTiming().endTime));
  await Promise.allSettled(ending.map(({ finished }) => finished));
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

export interface Finding {
  rule: string;
  impact: Axe.ImpactValue | undefined;
  /** Its selector and its markup. */
  element: string;
  reason: string;
}

/** `moved` says that something began to slide or fade meanwhile. */
export async function runAxe(): Promise<{ found: Finding[]; moved: boolean }> {
  const watching = new AbortController();
  let moved = false;
  for (const type of ["transitionrun", "animationstart"]) {
    addEventListener(type, () => (moved = true), { signal: watching.signal });
  }
  // Base UI's guards around a popup pass the focus on at once, from a listener that axe cannot see.
  const context = { exclude: "[data-base-ui-focus-guard]" };
  const { violations } = await window.axe.run(context, {
    resultTypes: ["violations"],
    // A frame only ever holds a user's own work.
    iframes: false,
    // It would fetch style sheets and media again, which the page's policy refuses.
    preload: false,
  });
  watching.abort();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ impact, target, html, failureSummary = "" }) => ({
      rule: id,
      impact,
      element: `${target.join(" ")} ${html}`.replace(/\s+/g, " "),
      reason: failureSummary.replace(/\s+/g, " "),
    })),
  );
  return { found, moved };
}

/** Notes each sound that plays to its end, in `journeySounds`. */
export function recordSounds(): void {
  const sounds: typeof window.journeySounds = [];
  window.journeySounds = sounds;
  const { play } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.play = function (this: HTMLMediaElement) {
    const note = () => this.ended && sounds.push({ seconds: this.duration, muted: this.muted });
    // It pauses just before it ends, and a listener that captures runs before the page's own.
    this.addEventListener("pause", note, { capture: true, once: true });
    return play.call(this);
  };
}
