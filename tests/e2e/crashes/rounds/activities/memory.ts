// On the memory page the user adds linked cards, rewrites one, and deletes two in one batch.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryDraft } from "../../../../host/support/bridge.ts";
import type { Activity } from "../activity.ts";
import type { Place } from "../place.ts";

const [FIRST_DRAFT, REWRITTEN] = ["初稿。", "改过的。"];

interface Card {
  seed: string;
  title: string;
  /** Known once it has been saved. */
  id?: string;
  file?: string;
  /** What it may say now. Undefined stands for its absence. */
  bodies: (string | undefined)[];
}

export async function memory(place: Place): Promise<Activity> {
  const project = await place.app.createProject();
  const at = { projectId: project.id };
  await place.bridge.call("memory.setEnabled", { ...at, enabled: true });
  const cards: Card[] = [];
  const batches: Card[][] = [];

  const save = ({ title }: Card, draft: Pick<MemoryDraft, "target" | "body" | "links">) => {
    const lists = { tags: [], aliases: [], sourceFiles: [] };
    const whole = { ...lists, ...draft, title, status: "active" };
    return place.bridge.call("memory.save", { ...at, draft: whole });
  };
  const listed = async () => {
    const query = { query: "", shelf: "all", kind: null, limit: cards.length + 1 } as const;
    return (await place.bridge.call("memory.list", { ...at, ...query })).cards;
  };

  /** Until `write` is acknowledged, the cards may be as before or as `body`. */
  async function change(changed: Card[], body: string | undefined, write: () => Promise<unknown>) {
    for (const card of changed) card.bodies.push(body);
    await write();
    for (const card of changed) card.bodies = [body];
  }

  function add(card: Card, linked?: Card): Promise<void> {
    const links = linked?.id ? [{ relation: "related_to", id: linked.id }] : [];
    const target = { type: "new", seed: card.seed, kind: "decision" } as const;
    return change([card], FIRST_DRAFT, async () => {
      card.id = await save(card, { target, body: FIRST_DRAFT, links });
    });
  }

  async function rewrite(card: Card): Promise<void> {
    const { id, revision } = await place.bridge.call("memory.card", { ...at, id: card.id ?? "" });
    const target = { type: "existing", id, revision } as const;
    await change([card], REWRITTEN, () => save(card, { target, body: REWRITTEN, links: [] }));
  }

  function remove(batch: Card[]): Promise<void> {
    return change(batch, undefined, async () => {
      // The page offers only what is still there.
      const ids = (await listed())
        .map(({ id }) => id)
        .filter((id) => batch.some((it) => it.id === id));
      if (ids.length > 0) await place.bridge.call("memory.delete", { ...at, ids });
    });
  }

  return {
    module: "code",
    routes: /^$/,
    async prepare(mark) {
      const card = (name: string): Card => ({
        seed: randomUUID(),
        title: mark + name,
        bodies: [undefined],
      });
      const [kept, linked, ...batch] = [card("甲"), card("乙"), card("丙"), card("丁")] as const;
      cards.push(kept, linked, ...batch);
      batches.push(batch);
      const steps = Object.entries({
        "adds a card": () => add(kept),
        "adds a linked card": () => add(linked, kept),
        "adds a third": () => add(batch[0], kept),
        "adds a fourth": () => add(batch[1], batch[0]),
        rewrites: () => rewrite(kept),
        deletes: () => remove(batch),
      });
      return {
        async attempt() {
          for (let step = steps[0]; step; step = steps[0]) {
            place.note(step[0]);
            await step[1]();
            steps.shift();
          }
        },
        async expectDone() {
          const titles = (await listed()).map(({ title }) => title);
          const own = titles.filter((title) => title.startsWith(mark));
          assert.deepEqual(own.sort(), [kept.title, linked.title].sort());
        },
      };
    },
    async expectKept() {
      const all = await listed();
      assert.deepEqual(await place.bridge.call("memory.problems", at), []);
      const hitsFor = ({ title }: Card) => all.filter((hit) => hit.title === title);
      for (const card of cards) {
        const [hit, ...copies] = hitsFor(card);
        assert.deepEqual(copies, []);
        const story = `${card.title} says “${hit?.summary}”, and not one of ${card.bodies}`;
        assert.ok(card.bodies.includes(hit?.summary), story);
        // The list comes from the index, which must agree with the files.
        if (hit) card.file ??= (await place.bridge.call("memory.card", { ...at, id: hit.id })).file;
        const path = card.file && join(project.path, card.file);
        const text = path && existsSync(path) ? readFileSync(path, "utf8") : undefined;
        assert.ok(hit ? text?.includes(hit.summary) : text === undefined, `${card.title}: ${text}`);
      }
      for (const batch of batches.filter((it) => it.every(({ id }) => id)))
        assert.equal(new Set(batch.map((card) => hitsFor(card).length)).size, 1, "half a batch");
    },
  };
}
