// Agents' commands where there is no bash, as on Windows without Git. This is PowerShell 7 on
// Linux; Windows's own 5.1 cannot run here.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { systemPromptOf } from "../doubles/model/index.ts";
import { sharedApp } from "../host/support/app.ts";
import { failureOf, resultOf } from "../host/support/calls.ts";
import { bash } from "../host/support/replies.ts";
import { environment } from "./conda.ts";

// The `pwsh` in `bin` is a bash script.
const PATH = join(environment("powershell", ["powershell=7.6.6"], []), "../powershell");
// With no login shell, no profile brings bash back.
const app = await sharedApp({
  PATH,
  SHELL: "/bin/false",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
});
const chat = await app.chat({ permission: "full" });
/** A command that hangs then fails. */
const LIMIT_SECONDS = 60;

function check(name: string, script: string, expected: string | RegExp, run = resultOf): void {
  test(name, async () => {
    const output = await run(chat, bash(script, LIMIT_SECONDS));
    if (typeof expected === "string") assert.equal(output, expected);
    else assert.match(output, expected);
  });
}

function checkFails(name: string, script: string, expected: string | RegExp): void {
  check(name, script, expected, failureOf);
}

test("the model is told that its commands are PowerShell's, and they are", async () => {
  assert.equal(await resultOf(chat, bash("$PSVersionTable.PSEdition")), "Core");
  const [request = assert.fail("nothing was sent")] = await chat.model.sent(() => true);
  assert.match(systemPromptOf(request), /没有 bash.*PowerShell/);
});

test("a command runs in the project, whose path has Chinese, a space and brackets", async () => {
  const script = "Set-Content '说 明.txt' '你好' -NoNewline; (Get-Location).Path";
  assert.equal(await resultOf(chat, bash(script)), chat.folder);
  assert.equal(readFileSync(chat.path("说 明.txt"), "utf8"), "你好");
});

check("Chinese", "Write-Output '你好，世界 🌏'; Write-Host 再见", "你好，世界 🌏\n再见");
check("Chinese through a native program", `'点亮' | node -p "fs.readFileSync(0) + ''"`, "点亮");
check("quotes", `'it''s "甲"'; "乙 ""$(1 + 1)"" \`$x \\"`, `it's "甲"\n乙 "2" $x \\`);
check(
  "several lines",
  "$text = @'\n一\n  二\n'@\nforeach ($n in 1..2) {\n  $n\n}\n$text # 注释",
  "1\n2\n一\n  二",
);
check(
  "a table",
  '1..2 | ForEach-Object { [pscustomobject]@{ Name = "a$_"; Size = $_ } }',
  /Name +Size\n-+ +-+\na1 +1\na2 +2$/,
);
check("a table before exit", "[pscustomobject]@{ Name = 'a'; Size = 1 }; exit 0", /a +1$/);
check("a wide table", "[pscustomobject]@{ Path = 'p' * 150; Size = 7 }", /\np{150} +7$/);
check("a native failure that is then dealt with", "node -e 'process.exit(3)'; '继续'", "继续");

checkFails(
  "a native program's exit code",
  `node -e "console.log('坏了'); process.exit(3)"`,
  "坏了\n\n命令失败，退出码 3。",
);
checkFails("exit", "'走了'; exit 4", "走了\n\n命令失败，退出码 4。");
checkFails("a failing cmdlet", "Get-Item 没有这个", /没有这个.*退出码 1。$/s);
checkFails("an unknown command", "没有这个命令", /没有这个命令.*退出码 1。$/s);
checkFails("throw", "throw '出错了'", "出错了\n\n命令失败，退出码 1。");
checkFails(
  "a syntax error, of which no part runs",
  "'不该出现' * 2\nif (",
  /^(?!.*不该出现不该).*line:2 .*退出码 1。$/s,
);

const LINE = "错".repeat(100);
check(
  "300 KB on stderr",
  `1..1000 | ForEach-Object { [Console]::Error.WriteLine("${LINE}$_") }`,
  new RegExp(`^\\[输出太长.*${LINE}1000$`, "s"),
);
check(
  "300 KB on a native program's stderr",
  `node -e "console.error('${LINE}\\n'.repeat(1000) + '完')"`,
  /^\[输出太长.*错\n完$/s,
);
