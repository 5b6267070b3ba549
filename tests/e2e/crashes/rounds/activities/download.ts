// The user saves a Learning project over a file of their own.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { archiveOf, OLD } from "../../../../host/support/learning.ts";
import type { Activity } from "../activity.ts";
import type { Place } from "../place.ts";

export async function download(place: Place): Promise<Activity> {
  const [lessonId, archive, admin] = [randomUUID(), archiveOf(1_000_000), await place.admin()];
  const route = `/api/admin/learning/projects/${lessonId}`;
  await admin.ask("PUT", `${route}/archive?name=ball.zip`, archive);
  await admin.ask("POST", `${route}/release`, { publish: true });
  const folder = place.app.folder("下 载");
  /** Whether each file's download has been acknowledged. */
  const files = new Map<string, boolean>();

  return {
    module: "learning",
    routes: /^GET \/api\/learning\//,
    async prepare(mark) {
      const name = `${mark}.zip`;
      const order = { downloadId: randomUUID(), lessonId, path: join(folder, name) };
      writeFileSync(order.path, OLD);
      files.set(name, false);
      return {
        async attempt() {
          assert.equal(await place.bridge.call("learning.download", order), "saved");
          files.set(name, true);
        },
        async expectDone() {
          assert.deepEqual(readdirSync(folder).sort(), [...files.keys()].sort());
        },
      };
    },
    async expectKept() {
      for (const [name, isSaved] of files) {
        const bytes = readFileSync(join(folder, name));
        const isSound = bytes.equals(archive) || (!isSaved && bytes.toString() === OLD);
        assert.ok(isSound, `${name} has ${bytes.length} bytes that it should not have`);
      }
    },
  };
}
