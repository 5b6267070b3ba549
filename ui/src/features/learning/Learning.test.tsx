import { act, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { alerts, arrivesAt, press, signedOut, start } from "../../app/test-app";
import type { Download, Lesson } from "../../host";
import { deferred, type FakeHost, type Handlers, refuse, signedIn } from "../../test-host";

const lesson: Lesson = {
  id: "lamp",
  title: "小灯",
  summary: "会眨眼。",
  level: "beginner",
  tags: [],
  coverId: null,
  readme: { markdown: "照着做。", images: [], media: [] },
  archive: { bytes: 2048, sha256: "", files: 2 },
  updatedAt: 0,
};
const catalog = { items: [lesson], next: null, total: 1, tags: [] };
const downloadAt = (state: Download["state"]): Download[] => [
  { id: "d", lessonId: "lamp", title: "小灯", state },
];

function startLearning(path: string, handlers: Handlers = {}): FakeHost {
  const all: Handlers = {
    "app.info": () => ({
      version: "2.0.0",
      dialogs: true,
      system: "Linux",
      packaged: true,
    }),
    "learning.search": () => catalog,
    "learning.read": () => lesson,
    ...handlers,
  };
  return start(`#/learning${path}`, signedIn("小明"), all, { "learning.downloads": [] });
}

test("an address with an unknown level still finds projects", async () => {
  const host = startLearning("?level=expert&tag=C%2B%2B");
  await screen.findByRole("link", { name: /^小灯/ });
  expect(host.calls("learning.search")).toEqual([
    { query: "", level: null, tag: "C++", cursor: "" },
  ]);
});

test("the catalog comes back with the server", async () => {
  const search = vi.fn(async () => catalog);
  search.mockImplementationOnce(() => refuse("unreachable", "连不上服务器。"));
  const host = startLearning("", { "learning.search": search });
  await screen.findByText("现在看不了学习项目");
  const offline = { code: "unreachable", message: "连不上服务器。", detail: null } as const;
  host.emit("account.session", { ...signedIn("小明"), offline });
  host.emit("account.session", signedIn("小明"));
  await screen.findByRole("link", { name: /^小灯/ });
});

test("progress goes on past the declared size", async () => {
  const host = startLearning("/projects/lamp");
  await screen.findByRole("button", { name: "下载项目" });
  const running = { type: "running", total: 2048, reconnecting: false } as const;
  const shown = () => screen.getByRole("progressbar").getAttribute("aria-valuetext");
  host.emit("learning.downloads", downloadAt({ ...running, done: 1024 }));
  expect(shown()).toBe("1 KB / 2 KB");
  host.emit("learning.downloads", downloadAt({ ...running, done: 4096 }));
  expect(shown()).toBe("4 KB");
});

test("a failure on the project's own page is told once", async () => {
  startLearning("/projects/lamp", { "learning.download": () => refuse("storage", "磁盘满了。") });
  await press("下载项目");
  expect(await alerts()).toEqual(["磁盘满了。"]);
  expect(screen.queryByText(/没有下载成功/)).toBeNull();
});

test.each([
  ["the same user hears", false, 1],
  ["the next user does not hear", true, 0],
])("%s of a download's end", async (_, changesUser, toasts) => {
  const end = deferred<"saved">();
  const host = startLearning("/projects/lamp", { "learning.download": () => end.promise });
  await press("下载项目");
  await press(/返回首页/, "link");
  await arrivesAt("#/");
  if (changesUser) {
    host.emit("account.session", signedOut);
    host.emit("account.session", signedIn("小红"));
  }
  await act(async () => end.resolve("saved"));
  expect(screen.queryAllByText("“小灯”已保存到电脑")).toHaveLength(toasts);
});
