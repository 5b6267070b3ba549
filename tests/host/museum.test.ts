// The prompt museum, as a pupil browses what the school has published.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { draw, inspect } from "../doubles/media/index.ts";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { App } from "./support/app.ts";
import { codeOf, type MuseumQuery } from "./support/bridge.ts";
import { canvasAtSchool } from "./support/workspace.ts";

const ROUTE = "/api/admin/museum/prompts";
const RIGHTS = {
  author: "李老师",
  source: "美术课",
  licence: "CC BY 4.0",
  pictureRights: "作者同意",
};
const STARTERS: { title: string }[] = JSON.parse(
  readFileSync(join(REPOSITORY, "resources/starter/museum.json"), "utf8"),
);

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { admin } = await canvasAtSchool(app);

type Draft = { id: string; revision: number };

/** Its words are in none of the starter prompts. */
function add(title: string, prompt: string, tags = ""): Promise<Draft> {
  const [scene = "", style = "", subject = ""] = tags.split(" ");
  const fields = { title, prompt, medium: "image", scene, style, subject, ...RIGHTS };
  return admin.ask("PUT", `${ROUTE}/${randomUUID()}`, { ...fields, revision: 0 });
}

function review({ id, revision }: Draft, publish = true): Promise<Draft> {
  return admin.ask("POST", `${ROUTE}/${id}/review`, { revision, publish });
}

function search(wish: Partial<MuseumQuery> = {}) {
  const nothing = { query: "", scene: "", style: "", subject: "", cursor: "" };
  return app.bridge.call("museum.search", { ...nothing, ...wish });
}

const titlesFor = async (wish: Partial<MuseumQuery>) =>
  (await search(wish)).items.map(({ title }) => title).sort();

const OURS = [
  ["甲", "一只鸸鹋举着Qx7灯牌", "甲景 甲风 鸸鹋"],
  ["乙", "鸸鹋和貔貅，100%_手绘", "甲景 乙风 鸸鹋"],
  ["丙", "貔貅守着ＺＫ９号门", "乙景 乙风 貔貅"],
] as const;
for (const [title, prompt, tags] of OURS) await review(await add(title, prompt, tags));

test("the pages hold every starter prompt once, also when one is published meanwhile", async () => {
  let page = await search();
  assert.deepEqual([page.items.length, page.total], [24, STARTERS.length + OURS.length]);
  await review(await add("迟到的", "翻页时才发布"));
  const cards = [...page.items];
  while (page.next) {
    page = await search({ cursor: page.next });
    cards.push(...page.items);
  }
  const titles = cards.map(({ title }) => title).filter((title) => title !== "迟到的");
  const expected = [...STARTERS.map(({ title }) => title), ...OURS.map(([title]) => title)];
  assert.deepEqual(titles.sort(), expected.sort());
});

function check(wish: Partial<MuseumQuery>, titles: string): void {
  test(`${JSON.stringify(wish)} finds ${titles || "nothing"}`, async () => {
    assert.deepEqual(await titlesFor(wish), [...titles].sort());
  });
}

check({ query: "鸸鹋" }, "甲乙");
check({ query: "貅" }, "乙丙");
check({ query: " 貔貅\u3000鸸鹋 " }, "乙");
check({ query: "ｑＸ７" }, "甲");
check({ query: "zk9号" }, "丙");
check({ query: "%_" }, "乙");
check({ query: "鸸_" }, "");
check({ query: "鸸鹋 & #'" }, "");
check({ scene: "甲景" }, "甲乙");
check({ scene: "甲景", style: "乙风" }, "乙");
check({ subject: "貔貅", query: "貔貅" }, "丙");
check({ scene: "甲" }, "");

test("a filter's counts are under the query and the other two filters", async () => {
  const { total, scenes, styles, subjects } = await search({ query: "貔貅", scene: "甲景" });
  const counts = [scenes, styles, subjects].map((facets) =>
    Object.fromEntries(facets.map(({ name, count }) => [name, count])),
  );
  assert.deepEqual([total, counts], [1, [{ 甲景: 1, 乙景: 1 }, { 乙风: 1 }, { 鸸鹋: 1 }]]);
});

test("an exhibit and its picture show only while it is published", async () => {
  const prompt = `饕餮${"纹".repeat(200)}`;
  const { id } = await add("丁", prompt);
  const draft = await admin.ask<Draft>("PUT", `${ROUTE}/${id}/picture`, await draw(0, [1024, 768]));
  const exhibit = () => app.bridge.call("museum.exhibit", { id });
  const picture = (thumbnail: boolean) => app.bridge.download("museum.picture", { id, thumbnail });
  const expectHidden = async () => {
    assert.deepEqual(await titlesFor({ query: "饕餮" }), []);
    assert.deepEqual(
      [await codeOf(exhibit()), await codeOf(picture(true))],
      ["notFound", "notFound"],
    );
  };
  await expectHidden();

  const published = await review(draft);
  const tags = { medium: "image", scene: "", style: "", subject: "" };
  assert.deepEqual(await exhibit(), {
    id,
    title: "丁",
    prompt,
    ...tags,
    ...RIGHTS,
    hasPicture: true,
  });
  assert.equal((await search({ query: "饕餮" })).items[0]?.excerpt, prompt.slice(0, 120));
  const [small, large] = [await inspect(await picture(true)), await inspect(await picture(false))];
  assert.deepEqual([small?.size, large?.size, large?.format], [[512, 384], [1024, 768], "jpeg"]);

  await review(published, false);
  await expectHidden();
});
