// The agent installs a device package from a folder, over an earlier version of it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { putFiles } from "../../../../host/support/files.ts";
import { installPackage, pluginsFrom, skillText } from "../../../../host/support/plugins.ts";
import type { Activity } from "../activity.ts";
import type { Place } from "../place.ts";
import { assetsOf, installedFiles, Versions } from "./store.ts";
import { GATEWAY, Talk } from "./talk.ts";

export async function devicePackage(place: Place): Promise<Activity> {
  const talk = await Talk.start(place);
  const source = talk.first.path("技能 包");
  const store = join(place.app.computer.dataDir, "plugins/device");
  const versions = new Versions();
  const listed = async () =>
    (await pluginsFrom(place, "local")).map(({ skills }) => skills[0]?.description);

  return {
    module: "code",
    routes: GATEWAY,
    async prepare(mark) {
      putFiles(source, { "SKILL.md": skillText("helper", mark), ...assetsOf(mark) });
      versions.offer(mark);
      const isInstalled = () => installedFiles(store).some((text) => text.includes(mark));
      const stillToDo = () => (isInstalled() ? [] : [installPackage("path", source)]);
      const turn = await talk.turn(mark, stillToDo, (node) => {
        if (node.kind === "tool" && node.status === "done") versions.acknowledge(mark);
      });
      return {
        attempt: turn.attempt,
        async expectDone(harm) {
          versions.acknowledge(mark);
          await turn.expectDone(harm);
        },
      };
    },
    async expectKept() {
      await talk.expectKept();
      const [mark, ...others] = await listed();
      assert.deepEqual(others, []);
      versions.expectWhole(mark, installedFiles(store));
    },
  };
}
