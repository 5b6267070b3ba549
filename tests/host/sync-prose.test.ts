// What is left of a message once code, paths and logs are gone. Students seldom use fences.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sharedApp } from "./support/app.ts";
import { say } from "./support/replies.ts";

const app = await sharedApp();
const first = await app.chat();

/** What is in «» must not be sent, in the messages or the title. The rest must, signs aside. */
function check(name: string, marked: string): void {
  test(name, async () => {
    const chat = await first.sibling();
    const { conversationId } = chat.at;
    const text = marked.replace(/[«»]/g, "");
    await chat.turn(text, say(text));
    const own = (entry: { conversationId: string }) => entry.conversationId === conversationId;
    const { entries } = await app.bridge
      .subscribe("sync.watch", null)
      .until((outbox) => outbox.entries.find(own)?.state === "sent");
    const { sent } = await app.bridge.call("sync.read", { conversationId });

    // A mark such as ［代码］ stands for what was taken out of a sentence.
    const letters = (words = "") => words.replace(/［..］|[^\p{L}\p{N}]/gu, "");
    const expected = letters(marked.replace(/«[^»]*»/g, ""));
    assert.deepEqual(
      sent?.map((message) => letters(message.text)),
      [expected, expected],
    );
    assert.ok(expected.startsWith(letters(entries.find(own)?.title)), entries.find(own)?.title);
  });
}

check("plain Chinese", "我想做一个贪吃蛇，分数到 100 就赢。难度：简单/困难（二选一）");
check("plain English", "Can you make the snake faster? I like it, but it is too slow.");
check("names and numbers", "用 Python 还是 C++？今天 12/25，我写了 3/4，版本是 3.12");
check("a list", "步骤：\n1. 先画蛇\n2. 再画食物\n    - 红色的苹果");
check("fences and inline code", "把 «`STEP_MS`» 改小：\n«```js\nlet a = 1;\n```»\n就好了");
check("a fence left open", "看看这个\n«```\nprint('你好')»");
check("code first", "«for i in range(10):\n    print(i)»\n为什么从零开始");
check(
  "Python with Chinese in it",
  `这个为什么不对
«import random
name = input("请输入你的名字：")
if name == "小明":
    print("你好，欢迎来到我的游戏")  # 打招呼
else:
    pass»
帮我看看`,
);
check(
  "Arduino with Windows line ends",
  "灯不亮\r\n«#include <Servo.h>\r\nvoid loop() {\r\n  // 点亮小灯\r\n  digitalWrite(13, HIGH);\r\n}»",
);
check(
  "a web page",
  `按钮没反应
«<button onclick="go()">开始游戏</button>
<style>
body {
  color: red;
}
</style>»`,
);
check("code in a sentence", '我写了 «console.log("hi");» 但是没有输出');
check(
  "a traceback",
  `报错了
«Traceback (most recent call last):
  File "C:\\Users\\小明\\Desktop\\game.py", line 3, in <module>
    print(scroe)
NameError: name 'scroe' is not defined»
怎么办`,
);
check(
  "a browser's console",
  `«Uncaught TypeError: Cannot read properties of null (reading 'getContext')
    at main.js:3:20»
这是什么意思`,
);
check(
  "a terminal",
  `装不上
«PS C:\\Users\\xiaoming\\game> npm install
npm ERR! code ENOENT
[2026-03-01 10:00:01] WARN retrying
$ pip install pygame»`,
);
check("a Windows path", "文件在«C:\\Users\\小明\\Desktop\\作业\\game.py»，打不开");
check("a path with spaces", "打开 «/home/张 三/我的 项目(1)/index.html» 看看");
check("relative paths", "改一下«src/main.js»和 «@assets/小蛇.png» 还有 «~/Desktop/a.txt»");
check(
  "Chinese names in code",
  '为什么不对\n«名字 = input("你叫什么")\n分数 = 分数 + 1\nif 分数 > 10:»',
);
check("Chinese between tags", "«<h1>\n  小明的生日\n</h1>»\n怎么变红");
check("a comment block", "«/*\n * 作者：王小明\n */\nint a = 1;»\n看看");
check("a config file", "«password: hunter2\nport: 8080»\n这个配置对吗");
check("a log with no signs of code", "«Segmentation fault (core dumped)»\n怎么回事");
check("Windows's own complaint", "装不上\n«'pip' 不是内部或外部命令，也不是可运行的程序»");
check("a question about a log's word", "ERROR 是什么意思？");
check("Chinese paths", "看看 «我的作业.py» 和 «/桌面/小明/游戏» 还有 «作业\\第一课»");
check("a pasted key", "我的密钥是 «sk-0123456789abcdef0123456789abcdef» 对吗");
