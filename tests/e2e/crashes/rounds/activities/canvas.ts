// The user edits the form, gets a quote and confirms it, for two pictures or a video.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { GenerationTask, Medium, Workspace } from "../../../../host/support/bridge.ts";
import { OpenWorkspace, PRICE, VIDEO } from "../../../../host/support/workspace.ts";
import { type Activity, rotating } from "../activity.ts";
import type { Place } from "../place.ts";

const ORDERS = {
  image: { form: { count: 2 }, works: 2, price: PRICE.images },
  video: { form: VIDEO, works: 1, price: VIDEO.duration * PRICE.seconds },
};

export async function canvas(place: Place, medium: Medium): Promise<Activity> {
  const { form, works, price } = ORDERS[medium];
  const workspaces: OpenWorkspace[] = [];
  const nextWorkspace = rotating(workspaces, 10, async () => {
    const workspace = await OpenWorkspace.create(place.app, form);
    place.showing(workspace.feed);
    return workspace;
  });
  /** Each confirmed task, as it ended once it has. */
  const acknowledged = new Map<string, GenerationTask | undefined>();
  let latestEdit: { at: OpenWorkspace; version: number } | undefined;

  function open(workspace: OpenWorkspace): Promise<Workspace> {
    const opening = workspace.watch();
    place.showing(workspace.feed);
    return opening;
  }

  return {
    module: "canvas",
    routes: /^\w+ \/api\/canvas\//,
    async prepare(mark) {
      const workspace = await nextWorkspace();
      const { at } = workspace;
      const before = await open(workspace);
      const edits = [{ type: "set", field: "subject", value: `${mark}的猫` } as const];
      const edit = { ...at, operationId: randomUUID(), baseVersion: before.form.version, edits };
      const wish = { ...at, operationId: randomUUID() };
      let [watchedOver, taskId] = [place.bridge, ""];
      return {
        async attempt() {
          const { bridge } = place;
          if (bridge !== watchedOver) await open(workspace);
          watchedOver = bridge;
          const { version } = (await bridge.call("canvas.edit", edit)).form;
          latestEdit = { at: workspace, version };
          const task = await workspace.confirm(await bridge.call("canvas.quote", wish));
          taskId = task.id;
          if (!acknowledged.has(taskId)) acknowledged.set(taskId, undefined);
          const ended = await workspace.task(task);
          acknowledged.set(taskId, acknowledged.get(taskId) ?? ended);
        },
        async expectDone(harm) {
          const after = await open(workspace);
          const added = after.tasks.filter(({ id }) => !before.tasks.some((it) => it.id === id));
          assert.deepEqual(
            [after.form.version, added.map(({ id }) => id)],
            [before.form.version + 1, [taskId]],
          );
          const { status, assetIds, points } = added[0] ?? assert.fail();
          const jobs = place.vendor.media.jobs.filter(({ order }) => order.prompt.includes(mark));
          const story = `${jobs.length} orders for ${JSON.stringify(added)}`;
          assert.equal(points, assetIds.length * price, story);
          if (status === "done") {
            assert.deepEqual([jobs.length, assetIds.length], [works, works], story);
          } else {
            // An order that may have been taken is never sent again. The user does not pay for it.
            const serversDeath = place.name === "home" ? "host killed" : "server killed";
            assert.ok(harm?.isAtVendor || harm?.fault === serversDeath, story);
            assert.equal(status, assetIds.length > 0 ? "partial" : "unknown", story);
            assert.ok(jobs.length <= assetIds.length + 1, story);
          }
          for (const [index, id] of assetIds.entries())
            assert.ok(jobs[index]?.results[0]?.bytes.equals(await workspace.download(id)), story);
        },
      };
    },
    async expectKept() {
      const tasks: GenerationTask[] = [];
      for (const workspace of workspaces) {
        const shown = await open(workspace);
        tasks.push(...shown.tasks);
        assert.deepEqual(
          shown.assets.map(({ id }) => id).sort(),
          shown.tasks.flatMap(({ assetIds }) => assetIds).sort(),
        );
        if (latestEdit?.at === workspace) assert.ok(shown.form.version >= latestEdit.version);
      }
      for (const [id, ended] of acknowledged) {
        const task = tasks.find((it) => it.id === id) ?? assert.fail(`the task ${id} is lost`);
        if (ended) assert.deepEqual(task, ended);
      }
      // A task that is still open has yet to settle.
      if (tasks.some(({ id }) => !acknowledged.get(id))) return;
      const select = `SELECT amount FROM charges WHERE ability = '${medium}'`;
      const charged = place.query<{ amount: number }>(select).map(({ amount }) => amount / 1000);
      assert.deepEqual(charged.sort(), tasks.map(({ points }) => points).sort());
    },
  };
}
