// The user submits a project for review: every other time a new work, and else its next version.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pageWith, Release } from "../../../../host/support/publish.ts";
import { type Activity, rotating, Setback } from "../activity.ts";
import type { Place } from "../place.ts";

interface Project {
  id: string;
  path: string;
  /** What each version's page says. */
  marks: string[];
  /** How many of them were acknowledged. */
  submitted: number;
}

export async function publishing(place: Place): Promise<Activity> {
  const projects: Project[] = [];
  const nextProject = rotating(projects, 2, async () => {
    const { at, folder } = await Release.create(place);
    return { id: at.projectId, path: folder, marks: [], submitted: 0 };
  });
  const works = () => place.bridge.call("publish.works", null);

  return {
    module: "code",
    routes: /^\w+ \/api\/projects/,
    async prepare(mark) {
      const project = await nextProject();
      const number = project.marks.push(mark);
      new Release(place, project).put(pageWith(mark));
      return {
        async attempt() {
          // A build is slow, and a user who has seen it succeed does not ask again.
          if (project.submitted === number) return;
          const release = new Release(place, project);
          place.showing(release.feed);
          const ended = await release.reached(await release.start(), ({ stage }) => {
            place.note(stage);
            return false;
          });
          if (ended.error) throw new Setback(ended.error);
          assert.deepEqual([ended.status, ended.version], ["done", number]);
          project.submitted = number;
        },
        async expectDone() {
          const counts = (await works()).map(({ versions }) => versions.length);
          assert.deepEqual(counts.sort(), projects.map(({ marks }) => marks.length).sort());
        },
      };
    },
    async expectKept() {
      const all = await works();
      for (const { path, marks, submitted } of projects) {
        const { key } = JSON.parse(readFileSync(join(path, ".makelore/project.json"), "utf8"));
        const work = all.find((it) => it.key === key);
        for (const [index, mark] of marks.slice(0, submitted).entries()) {
          const workId = work?.id ?? assert.fail(`the work of ${mark} is lost`);
          const page = await (await place.admin()).ask(
            "GET",
            `/api/projects/${workId}/versions/${index + 1}/source?path=index.html`,
          );
          assert.match(JSON.stringify(page), new RegExp(mark));
        }
      }
    },
  };
}
