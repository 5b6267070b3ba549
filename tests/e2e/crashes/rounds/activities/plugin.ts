// The user acquires a new release of an official plugin, downloads it and enables it in a project.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pluginOf, publishRelease, releaseOf } from "../../../../host/support/plugins.ts";
import type { Activity } from "../activity.ts";
import type { Place } from "../place.ts";
import { assetsOf, installedFiles, Versions } from "./store.ts";

const pluginId = "official:maze";

export async function plugin(place: Place): Promise<Activity> {
  const { id: projectId } = await place.app.createProject();
  const store = join(place.app.computer.dataDir, "plugins/official");
  const versions = new Versions();
  const marks = new Map<string | undefined, string>();
  /** Each is undefined while a change of it has not been acknowledged. */
  const switches: { inLibrary?: boolean; enabled?: boolean } = {};

  async function setInLibrary(inLibrary: boolean): Promise<void> {
    delete switches.inLibrary;
    await place.bridge.call("plugins.setInLibrary", { pluginId, inLibrary });
    switches.inLibrary = inLibrary;
  }
  async function setEnabled(enabled: boolean): Promise<void> {
    delete switches.enabled;
    await place.bridge.call("plugins.enableInProject", { pluginId, projectId, enabled });
    switches.enabled = enabled;
  }

  return {
    module: "code",
    routes: /^\w+ \/api\/plugins/,
    async prepare(mark) {
      const before = [...marks.keys()].at(-1);
      if (before) {
        await setEnabled(false);
        await setInLibrary(false);
      }
      const archive = releaseOf("maze", mark, assetsOf(mark));
      const { version } = (await publishRelease(await place.admin(), archive)).release;
      marks.set(version, mark);
      versions.offer(mark);
      return {
        async attempt() {
          await place.bridge.call("plugins.refresh", null);
          place.note("acquires");
          await setInLibrary(true);
          place.note("downloads");
          await place.bridge.call("plugins.deliver", { pluginId });
          versions.acknowledge(mark);
          place.note("enables");
          await setEnabled(true);
        },
        async expectDone() {
          // Installed twice, it would have pushed out the release to roll back to.
          const { installed, previous } = await pluginOf(place, pluginId, projectId);
          assert.deepEqual([installed?.version, previous?.version], [version, before]);
          assert.equal(
            place.query("SELECT * FROM plugin_library WHERE plugin_id = 'maze'").length,
            1,
          );
        },
      };
    },
    async expectKept() {
      const shown = await pluginOf(place, pluginId, projectId);
      assert.partialDeepStrictEqual(shown, switches);
      versions.expectWhole(marks.get(shown.installed?.version), installedFiles(store));
    },
  };
}
