import { act, screen, waitFor } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { arrivesAt, press, signedOut, start } from "../../app/test-app";
import { holdUnsaved, trackSave, type UpdatePhase, type UpdateView } from "../../host";
import { atSchool, deferred, type FakeHost, type Handlers } from "../../test-host";

const NOTES = "<b>更快</b>，**更稳**";

function view(phase: UpdatePhase, status = "状态"): UpdateView {
  return { status, phase, offer: { version: "2.1.0", notes: NOTES, bytes: 4096 } };
}

function open(hash: string, phase: UpdatePhase, more: Handlers = {}, who = signedOut): FakeHost {
  const handlers = { "updates.install": () => null, "updates.cancel": () => null, ...more };
  return start(hash, who, handlers, { "updates.watch": view(phase) });
}

async function letCountdownEnd(): Promise<void> {
  await screen.findByRole("timer");
  vi.setSystemTime(Date.now() + 10_000);
  onTestFinished(() => void vi.useRealTimers());
  await screen.findByText(/^0 秒后/);
}

test("the launcher's hint leads to the notes, which stay text", async () => {
  open("#/", { type: "available" });
  await press("有新版本");
  await arrivesAt("#/settings/about");
  await screen.findByText(NOTES);
});

test("when the countdown ends, drafts reach the host before it installs", async () => {
  const host = open("#/", { type: "due" });
  const draft = deferred();
  trackSave(draft.promise);
  await letCountdownEnd();
  await waitFor(() => expect(host.calls("app.work")).toEqual([null]));
  await act(async () => {});
  expect(host.calls("updates.install")).toEqual([]);
  draft.resolve();
  await waitFor(() => expect(host.calls("updates.install")).toEqual([null]));
});

test("a postponed countdown installs nothing, however slow the host is to agree", async () => {
  const host = open("#/", { type: "due" });
  await press("稍后再说");
  await letCountdownEnd();
  await act(async () => {});
  expect([host.calls("updates.cancel"), host.calls("updates.install")]).toEqual([[null], []]);
});

test("edits that were not saved hold the update until the user gives them up", async () => {
  const host = open("#/", { type: "due" });
  onTestFinished(holdUnsaved("项目配置"));
  await press("立即更新");
  await screen.findByText(/项目配置还没有保存/);
  expect([host.calls("updates.cancel"), host.calls("updates.install")]).toEqual([[null], []]);
  await press("仍然更新");
  await waitFor(() => expect(host.calls("updates.install")).toEqual([null]));
});

test("projects that the school does not have are offered for saving first", async () => {
  const unsaved = { "school.unsaved": () => [{ projectId: "p", name: "贪吃蛇" }] };
  const host = open("#/settings/about", { type: "ready" }, unsaved, atSchool("小明"));
  await press("重启并更新");
  await screen.findByText("贪吃蛇");
  expect(host.calls("updates.install")).toEqual([]);
  await press("不保存，直接更新");
  await waitFor(() => expect(host.calls("updates.install")).toEqual([null]));
});

test("a failed installation closes its dialog and says so on any page", async () => {
  const host = open("#/", { type: "installing" });
  await screen.findByRole("dialog", { name: "正在更新 Makelore" });
  host.emit("updates.watch", view({ type: "ready" }, "没能安装更新。"));
  await screen.findByText("没能安装更新。");
  expect(screen.queryByRole("dialog", { name: "正在更新 Makelore" })).toBeNull();
});
