import { act, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { ErrorCode, HostError, JobEvent } from "../../../host";
import * as client from "../../../host/client";
import { type Handlers, refuse } from "../../../test-host";
import { fill, open, press, typedIn } from "../test-app";

const path = "/U 盘/备份.zip";
const passphrase = "一念成光万物可创";

type Started = {
  params: unknown;
  cancelled: boolean;
  emit: (event: JobEvent) => void;
  end: (error: HostError | null) => void;
};

/** Opens the page. The result fills with the backups and restores that it starts. */
function start(handlers: Handlers = {}): Started[] {
  open("storage", {
    "storage.usage": () => ({
      folder: "/数据",
      accounts: 1,
      server: 1,
      logs: 1,
      cache: 1,
      replaced: 0,
      restoreWaiting: false,
    }),
    "app.pickSavePath": () => path,
    "app.pickBackup": () => path,
    "backup.inspect": () => ({
      createdAt: 1,
      version: "2.0.0",
      username: "xiaoming",
      whole: true,
      projects: ["贪吃蛇"],
    }),
    ...handlers,
  });
  const started: Started[] = [];
  vi.spyOn(client, "subscribe").mockImplementation((_name, params, onEvent, onEnd) => {
    const transfer: Started = {
      params,
      cancelled: false,
      emit: (event) => act(() => onEvent(event)),
      end: (error) => act(() => onEnd(error)),
    };
    started.push(transfer);
    return () => {
      transfer.cancelled = true;
    };
  });
  return started;
}

const failure = (code: ErrorCode, message: string): HostError => ({ code, message, detail: null });

async function backUp(first = passphrase, second = first): Promise<void> {
  await press("创建备份");
  await fill("备份口令", first);
  await fill("再输一次", second);
  await press("选择位置并备份");
}

async function restore(): Promise<void> {
  await press("从备份恢复");
  await press("选择备份文件");
  await fill("备份口令", passphrase);
  await press("恢复");
}

test.each([
  ["😀😀😀😀", "😀😀😀😀", "至少需要 8 个字符。"],
  [passphrase, `${passphrase} `, "两次输入的口令不一样。"],
])("the passphrases %s and %s start nothing", async (first, second, problem) => {
  const started = start();
  await backUp(first, second);
  await screen.findByText(problem);
  expect(started).toEqual([]);
});

test("a backup shows its progress, its notes and where it is", async () => {
  const started = start();
  await backUp();
  await screen.findByRole("progressbar", { name: "正在备份" });
  started[0]?.emit({ type: "progress", done: 1024, total: 4096 });
  await screen.findByText("1 KB / 4 KB");
  started[0]?.emit({ type: "done", notes: ["跳过了一个读不了的文件。"] });
  started[0]?.end(null);
  await screen.findByText("跳过了一个读不了的文件。");
  await screen.findByText(path);
  expect(started.map(({ params }) => params)).toEqual([{ path, passphrase, projects: true }]);
});

test("cancelling unsubscribes and keeps the form", async () => {
  const started = start();
  await backUp();
  const bar = await screen.findByRole("progressbar");
  expect(document.activeElement).toBe(bar.parentElement);
  await press("取消");
  expect([started.map(({ cancelled }) => cancelled), typedIn("备份口令")]).toEqual([
    [true],
    passphrase,
  ]);
});

test.each([
  [failure("storage", "磁盘满了。"), "磁盘满了。"],
  [null, "还没完成就中断了，请重试。"],
])("a backup that ends early says so and does not start again, case %#", async (error, text) => {
  const started = start();
  await backUp();
  await screen.findByRole("progressbar");
  started[0]?.end(error);
  await screen.findByText(text);
  expect(started).toHaveLength(1);
});

test("a file that is no backup is refused before the passphrase is asked", async () => {
  start({ "backup.inspect": () => refuse("invalidInput", "这不是备份。") });
  await press("从备份恢复");
  await press("选择备份文件");
  await screen.findByText("这不是备份。");
  expect(screen.queryByLabelText("备份口令")).toBeNull();
});

test("a forgotten passphrase restores the rest, and the page remembers the restart", async () => {
  const started = start();
  await restore();
  started[0]?.end(failure("wrongCredentials", "口令不对。"));
  await screen.findByText("口令不对。");
  await press(/我忘了口令/, "checkbox");
  await press("恢复，不含密钥");
  started[1]?.emit({ type: "done", notes: [] });
  started[1]?.end(null);
  await press("稍后重启");
  await screen.findByText(/要重启 Makelore 后才会生效/);
  expect(started.map(({ params }) => params)).toEqual([
    { path, passphrase },
    { path, passphrase: null },
  ]);
});

test("with nowhere to keep the keys, a restore offers the key file", async () => {
  const started = start({ "app.vault": () => "memory", "app.useKeyFile": () => "keyFile" });
  await restore();
  started[0]?.end(failure("vaultLocked", "没有地方保存密钥。"));
  await press("改用密钥文件");
  await waitFor(() => expect(screen.queryByText("没有地方保存密钥。")).toBeNull());
  await press("恢复");
  expect(started).toHaveLength(2);
});
