// What a lesson leaves on a school's server: talks with a model, pictures, projects and works.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import { STARTER_DIR, STARTERS, type Starter } from "../../e2e/learning/shelf.ts";
import type { Account } from "../../e2e/support/account.ts";
import { makePictures } from "../../host/support/canvas.ts";
import type { Files } from "../../host/support/files.ts";
import { createWork, submitVersion } from "../../host/support/publish.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import { entriesOf, zipOf } from "../../host/support/zips.ts";

/** Each student changes one of Learning's first projects, in their order, and draws for it. */
export const TASKS = [
  {
    question: "怎样让画出来的线条慢慢变色？",
    answer: "每画一笔，就把色相加一点，到 360 再从头开始。我已经改好了，画几笔试试。",
    picture: "黄昏的远山",
  },
  {
    question: "为什么在手机上点了没有反应？",
    answer: "原来只听鼠标的点击。现在手指和鼠标都能用了。",
    picture: "音乐会的海报",
  },
  {
    question: "我想再加一个最高分，关掉网页也不会丢",
    answer: "最高分现在存在浏览器里，下次打开还在。",
    picture: "月亮上的菜园",
  },
] as const;

export function filesOf({ folder }: Starter): Files {
  const names = readdirSync(join(STARTER_DIR, folder));
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(join(STARTER_DIR, folder, name))]),
  );
}

export async function attend(student: Account, seat: number, vendor: VendorDouble): Promise<void> {
  const { question, answer, picture } = TASKS[seat] ?? TASKS[0];
  const starter = STARTERS[seat] ?? STARTERS[0];
  const { title, summary } = starter;
  const files = filesOf(starter);

  const usage = { input: 20_000 + 9000 * seat, output: 3000 };
  vendor.script([{ steps: [{ text: answer }], usage }]);
  await student.ask("POST", "/api/gateway/v1/chat/completions", {
    model: SCHOOL_MODEL,
    messages: [{ role: "user", content: question }],
  });
  const messages = [
    { fromUser: true, text: question },
    { fromUser: false, text: answer },
  ];
  await student.ask("PUT", "/api/profile", {
    observations: [{ conversationId: "first", projectName: title, title: question, messages }],
  });

  await makePictures(student, picture, seat + 1);
  const named = new URLSearchParams({ name: title });
  await student.ask("PUT", `/api/saved-projects?${named}`, zipOf(entriesOf(files)));
  const cover = readFileSync(join(STARTER_DIR, starter.folder, "cover.png"));
  await submitVersion(student, await createWork(student, { title, summary }, cover), files);
}
