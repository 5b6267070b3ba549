// The server's workspace, as last heard from its stream or from a command's answer.

import { replaceEqualDeep } from "@tanstack/react-query";
import { subscribe, type Workspace } from "../../../host";
import type { Store } from "./state";

type News = Partial<Pick<Workspace, "form" | "runs" | "tasks" | "assets">>;

export type Mirror = {
  /** Follows the workspace until the result is called. `onBack` hears that the server is in reach. */
  watch: (onBack: () => void) => () => void;
  /** Shows a command's answer at once, and until the stream has caught up with it. */
  learn: (news: News) => void;
};

function unseen<Item extends { id: string }>(items: Item[], seen: Item[]): Item[] {
  return items.filter((item) => !seen.some(({ id }) => id === item.id));
}

export function createMirror(workspaceId: string, store: Store): Mirror {
  let streamed: Workspace | undefined;
  let ahead: News = {};

  function show(): void {
    if (!streamed) return;
    const form = ahead.form && ahead.form.version > streamed.form.version ? ahead.form : undefined;
    const runs = unseen(ahead.runs ?? [], streamed.runs);
    const tasks = unseen(ahead.tasks ?? [], streamed.tasks);
    const assets = unseen(ahead.assets ?? [], streamed.assets);
    ahead = { form, runs, tasks, assets };
    const workspace = replaceEqualDeep(store.getState().workspace, {
      ...streamed,
      form: form ?? streamed.form,
      runs: [...streamed.runs, ...runs],
      tasks: [...streamed.tasks, ...tasks],
      assets: [...streamed.assets, ...assets],
    });
    store.setState({ workspace });
  }

  return {
    watch(onBack) {
      let inReach = false;
      store.setState({ failure: null });
      const stop = subscribe(
        "canvas.watch",
        { workspaceId },
        (event) => {
          if (event.type === "reply") {
            store.setState({ reply: event });
          } else if (event.type === "offline") {
            inReach = false;
            store.setState({ offline: event.error });
          } else {
            streamed = event.workspace;
            show();
            if (inReach) return;
            inReach = true;
            store.setState({ offline: null, reply: null });
            onBack();
          }
        },
        (failure) => store.setState({ failure }),
      );
      return () => {
        stop();
        store.setState({ offline: null });
      };
    },

    learn({ form = ahead.form, runs = [], tasks = [], assets = [] }) {
      ahead = {
        form,
        runs: [...(ahead.runs ?? []), ...runs],
        tasks: [...(ahead.tasks ?? []), ...tasks],
        assets: [...(ahead.assets ?? []), ...assets],
      };
      show();
    },
  };
}
