// Finding what was said, and taking it away as a file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sharedApp } from "./support/app.ts";
import type { ExportFormat } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { png } from "./support/files.ts";
import { say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

const search = (query: string) => bridge.call("conversations.search", { query });
const snippets = async (query: string) =>
  (await search(query)).map(({ before, matched, after }) => `${before}[${matched}]${after}`);

const [snake, lamp] = [await app.chat(), await app.chat()];
const first = await snake.finished(
  "做一个贪吃蛇网页",
  use({ reasoning: "心里话" }, write("a.html", "文件内容")),
  say("用ＨＴＭＬ和Canvas写好了，100%能玩。"),
);
await lamp.turn("点亮LED", say("在网页上也能控制。"));

function check(query: string, expected: string[]): void {
  test(`searching for “${query}”`, async () => assert.deepEqual(await snippets(query), expected));
}

check("吃蛇", ["做一个贪[吃蛇]网页"]);
check("蛇", ["做一个贪吃[蛇]网页"]);
check("网页", ["在[网页]上也能控制。", "做一个贪吃蛇[网页]"]);
check("html", ["用[ＨＴＭＬ]和Canvas写好了，100%能玩。"]);
check("亮ｌｅｄ", ["点[亮LED]"]);
check("网页　贪吃", ["做一个贪吃蛇[网页]"]);
check("%", ["…ＭＬ和Canvas写好了，100[%]能玩。"]);
check("网页 没说过", []);
check("心里话", []);
check("文件内容", []);
check(" ", []);

test("a hit names its turn, or else its title, archived or not", async () => {
  await bridge.call("conversations.rename", { ...snake.at, title: "期末作品" });
  await bridge.call("conversations.setArchived", { ...snake.at, archived: true });
  const hits = [...(await search("能玩")), ...(await search("期末"))];
  const where = { ...snake.at, projectName: "我的 项目(1)", title: "期末作品", archived: true };
  assert.deepEqual(
    hits.map(({ at, before, after, ...hit }) => hit),
    [
      { ...where, turnId: first, matched: "能玩" },
      { ...where, turnId: null, matched: "期末" },
    ],
  );
});

test("what is said after a search is found by the next, once for each turn", async () => {
  const chat = await app.chat();
  const turns = [];
  for (const text of ["加上计分", "计分翻倍"]) {
    turns.unshift(await chat.finished(text, say("计分好了")));
    assert.deepEqual(
      (await search("计分")).map(({ turnId }) => turnId),
      turns,
    );
  }
});

test("half an answer that was retried away is not found", async () => {
  const chat = await app.chat();
  await chat.turn("你好", use({ text: "半截话" }, { cut: true }), say("整句话"));
  assert.deepEqual([await snippets("半截"), await snippets("整句")], [[], ["[整句]话"]]);
});

const exported = async ({ at }: Chat, format: ExportFormat) =>
  (await bridge.download("conversations.export", { ...at, format })).toString();

test("both exports hold the words, the steps and the pictures, but no thinking", async () => {
  const chat = await app.chat();
  chat.model.script([use({ reasoning: "心里话" }, write("a", "a")), say("**注意：**<b>好了")]);
  await chat.linesAfter(
    await chat.send("照着做", { attachments: [await chat.upload("草图", png())] }),
  );
  assert.equal(
    await exported(chat, "markdown"),
    "# 照着做\n\n## 我\n\n照着做\n\n（图片：草图）\n\n## 智能体\n\n- 写入文件 a\n\n**注意：**<b>好了\n",
  );
  assert.deepEqual((await exported(chat, "html")).split("<main>\n")[1]?.split("\n"), [
    "<h1>照着做</h1>",
    "<section>",
    `<div class="question">照着做<img alt="草图" src="data:image/png;base64,${png().toString("base64")}"></div>`,
    "<details><summary>已处理 1 步</summary><ul><li>写入文件 a</li></ul></details>",
    "<p><strong>注意：</strong>&lt;b&gt;好了</p>",
    "</section>",
    "</main>",
    "</html>",
    "",
  ]);
});

test("an export during a run ends with what has been stored", async () => {
  const chat = await app.chat();
  await chat.beginStalled("你好");
  assert.equal(
    await exported(chat, "markdown"),
    "# 你好\n\n## 我\n\n你好\n\n## 智能体\n\n> 上一次回答没有完成。\n",
  );
});
