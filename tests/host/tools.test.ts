// What an agent's tools do to files, and where they stop.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import type { Step } from "../doubles/model/index.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import { sharedApp } from "./support/app.ts";
import { SKETCH } from "./support/files.ts";
import { bash, edit, read, say, use, write } from "./support/replies.ts";

const app = await sharedApp();

const bytes = (text: string) => Buffer.from(text, "latin1");

/** Uses one tool in a project whose file `a` holds `before`. */
function check(name: string, step: Step, before: Buffer, heard: string, after = before): void {
  test(name, async () => {
    const chat = await app.chat({ permission: "full" });
    writeFileSync(chat.path("a"), before);
    await chat.turn("动手", use(step), say("完"));
    assert.deepEqual(
      [(await lastSent(chat.model)).at(-1), readFileSync(chat.path("a"))],
      [`tool: ${heard}`, after],
    );
  });
}

check("a GBK source is read", read("a"), SKETCH, "// 点亮LED\ndelay(100);\n");
check("GBK output is read", bash("cat a"), SKETCH, "// 点亮LED\ndelay(100);");
check(
  "GBK output is read where a line happens to be UTF-8 too",
  bash("cat a"),
  bytes("\xb4\xed\xce\xf3\n\xd7\xb4\xcc\xac: OK\n"),
  "错误\n状态: OK",
);
check(
  "an edit leaves the other bytes of a GBK source",
  edit("a", "100", "500"),
  SKETCH,
  "已修改 a（1 处）。",
  bytes("// \xb5\xe3\xc1\xc1LED\r\ndelay(500);\r\n"),
);
check(
  "an edit that GBK cannot hold changes nothing",
  edit("a", "LED", "💡"),
  SKETCH,
  "这个文件是 GBK 编码，存不下字符“💡”，所以没有改动。请换成别的字符或转义写法。",
);
check(
  "an edit keeps the BOM and the line ends",
  edit("a", "b", "B\nC"),
  Buffer.from("\ufeffa\r\nb\r\n"),
  "已修改 a（1 处）。",
  Buffer.from("\ufeffa\r\nB\r\nC\r\n"),
);
check(
  "a failed command gives its output in order, and its status",
  bash("echo 一; echo 二 >&2; echo 三; exit 3"),
  SKETCH,
  "一\n二\n三\n\n命令失败，退出码 3。",
);

function checkAsked(step: (sibling: string) => Step, name: string): void {
  test(`${name} is asked about by its real path, and the sibling survives a no`, async () => {
    const chat = await app.chat();
    const sibling = `${chat.folder} 副本`;
    const file = join(sibling, "作业.txt");
    mkdirSync(sibling);
    writeFileSync(file, "原样");
    symlinkSync(sibling, chat.path("链接"));
    symlinkSync(file, chat.path("捷径.txt"));

    const id = await chat.begin("动手", use(step(basename(sibling))), say("完"));
    const request = await chat.approval();
    assert.deepEqual([request.subject, request.reason], [file, "这个位置在项目文件夹之外。"]);
    await chat.answer(request, "cancel");
    await chat.linesAfter(id);
    assert.deepEqual(
      [(await lastSent(chat.model)).at(-1), readFileSync(file, "utf8")],
      ["tool: 用户没有允许这个操作，它没有执行。", "原样"],
    );
  });
}

checkAsked((sibling) => write(`../${sibling}/作业.txt`, ""), "a write to ../sibling");
checkAsked((sibling) => read(`../${sibling}/作业.txt`), "a read of ../sibling");
checkAsked(() => write("链接/作业.txt", ""), "a write through a linked folder");
checkAsked(() => edit("捷径.txt", "原样", ""), "an edit of a linked file");

for (const path of [".git/config", ".makelore/project.json"]) {
  test(`a write to ${path} is asked about`, async () => {
    const chat = await app.chat();
    await chat.begin("动手", use(write(path, "")));
    const { subject, reason } = await chat.approval();
    assert.deepEqual(
      [subject, reason],
      [path, "这里保存着版本记录或 Makelore 的项目数据，一般不应直接修改。"],
    );
    await chat.abort();
  });
}
