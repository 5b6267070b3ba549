// The `ctx` that a package's handlers, commands and tools get.

import type {
  ExtensionCommandContext,
  ExtensionContext,
  ExtensionUIContext,
} from "@earendil-works/pi-coding-agent";
import type { Question } from "../protocol.ts";
import { runAsOurs } from "./culprit.ts";
import { type Link, plain } from "./link.ts";

export function contextFor<Context extends ExtensionContext>(
  id: string,
  link: Link,
  context: Context,
): Context {
  const refuse = async (): Promise<{ cancelled: boolean }> => {
    link.reportUnsupported(id, "新建或切换对话");
    return { cancelled: true };
  };
  // A command that only opens a terminal screen would otherwise seem to have done nothing.
  const custom = async <T>(): Promise<T> => {
    link.reportUnsupported(id, "显示终端界面");
    return undefined as T;
  };
  const isCommand = "waitForIdle" in context;
  const ours: Partial<ExtensionCommandContext> = {
    // What only a terminal can show stays as Pi has it without one: it does nothing.
    ui: { ...context.ui, ...dialogs(id, link), ...(isCommand && { custom }) },
    hasUI: true,
    abort: () => runAsOurs(() => link.exchange?.prompt.abort()),
    shutdown: () => link.reportUnsupported(id, "退出应用"),
    compact: (options) => link.compact(options),
    ...(isCommand && {
      waitForIdle: async () => link.exchange?.idle(),
      newSession: refuse,
      fork: refuse,
      navigateTree: refuse,
      switchSession: refuse,
    }),
  };
  // Not spread, which would read Pi's getters once and for all.
  return Object.defineProperties({} as Context, {
    ...Object.getOwnPropertyDescriptors(context),
    ...Object.getOwnPropertyDescriptors(ours),
  });
}

function dialogs(id: string, link: Link): Partial<ExtensionUIContext> {
  return {
    notify: (message) => link.notify(id, message),
    async select(title, choices, options) {
      if (choices.length === 0) return undefined;
      const shown = choices.map(plain);
      const value = await link.ask(id, { ...question("select", title), options: shown }, options);
      return typeof value === "string" ? (choices[shown.indexOf(value)] ?? value) : undefined;
    },
    confirm: async (title, message, options) =>
      (await link.ask(id, question("confirm", title, message), options)) === true,
    input: async (title, hint, options) =>
      asText(await link.ask(id, question("input", title, hint), options)),
    editor: async (title, initial) =>
      asText(await link.ask(id, { ...question("editor", title), initial: String(initial ?? "") })),
  };
}

function question(kind: Question["kind"], ...lines: unknown[]): Question {
  return { kind, title: lines.map(plain).filter(Boolean).join("\n"), options: [], initial: "" };
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
