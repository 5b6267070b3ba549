import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import type { AppInfo, Asset, Workspace } from "../../../host";
import { allOpen, deferred, fakeHost, type Handlers, refuse, signedIn } from "../../../test-host";
import { Gallery, Viewer, type WorkActions } from ".";
import { view } from "./test-view";

function work(id: string, rest: Partial<Asset> = {}): Asset {
  return {
    id,
    at: 1_700_000_000,
    name: `${id}.png`,
    medium: "image",
    mime: "image/png",
    bytes: 2048,
    width: 1024,
    height: 1024,
    hasThumbnail: true,
    taskId: "task",
    firstFrameProblem: null,
    ...rest,
  };
}

const bytes = () => new ArrayBuffer(4);
const holding = (assets: Asset[]) => ({ id: "studio", assets }) as Workspace;
const idle: WorkActions = { useAsReference: vi.fn(), animate: vi.fn(), restoreForm: vi.fn() };

async function press(name: string): Promise<void> {
  await userEvent.click(await screen.findByRole("button", { name }));
}

function openViewer(asset: Asset, handlers: Handlers = {}, actions = idle, modules = allOpen) {
  const host = fakeHost(
    {
      "canvas.asset": bytes,
      "app.info": () => ({ dialogs: true }) as AppInfo,
      ...handlers,
    },
    { "account.session": signedIn("xiaoming", { modules }) },
  );
  const onClose = vi.fn();
  view(<Viewer workspace={holding([asset])} assetId={asset.id} {...{ actions, onClose }} />);
  return { host, onClose };
}

test("only thumbnails on screen load, a few at a time, and none outlives the gallery", async () => {
  const gate = deferred<ArrayBuffer>();
  const host = fakeHost({ "canvas.asset": () => gate.promise });
  const loaded = () => host.calls("canvas.asset").map(({ assetId }) => assetId);
  const assets = [..."abcdefgh"].map((id) => work(id));
  const { scroll, urls, unmount } = view(<Gallery workspace={holding(assets)} actions={idle} />);
  const show = (ids: string) =>
    scroll((element) => ids.includes(element.closest("li")?.textContent ?? "-"));

  show("defgh");
  await waitFor(() => expect(loaded()).toEqual(["h", "g", "f"]));
  show("ab");
  gate.resolve(bytes());
  await waitFor(() => expect(urls.size).toBe(2));
  expect(loaded()).toEqual(["h", "g", "f", "b", "a"]);
  unmount();
  expect(urls.size).toBe(0);
});

test("a video that cannot be decoded says so, and can be saved", async () => {
  const clip = work("短片", { name: "短片.mp4", medium: "video", mime: "video/mp4", width: null });
  const { host } = openViewer(clip, { "app.saveFile": () => true });
  fireEvent.error(await screen.findByLabelText("短片"));
  const stage = within(screen.getByRole("region", { name: "画面" }));
  stage.getByText("这里播放不了这个视频");
  await userEvent.click(stage.getByRole("button", { name: "保存到电脑" }));
  await screen.findByText("已保存“短片.mp4”");
  expect(host.calls("app.saveFile")).toEqual([{ name: "短片.mp4" }]);
});

test("a work that failed to load can be tried again", async () => {
  const read = vi.fn(async () => bytes());
  read.mockImplementationOnce(() => refuse("unreachable", "连不上服务器。"));
  openViewer(work("猫", { hasThumbnail: false }), { "canvas.asset": read });
  await press("重试");
  await waitFor(() => expect(screen.queryByText("连不上服务器。")).toBeNull());
  expect(read).toHaveBeenCalledTimes(2);
});

test("an upload has no form to restore, and says why it cannot begin a video", async () => {
  openViewer(work("图标", { taskId: null, firstFrameProblem: "这张图太小了。" }));
  await screen.findByText("这张图太小了。");
  expect(screen.getByRole("button", { name: "做成视频" })).toHaveProperty("disabled", true);
  expect(screen.queryByRole("button", { name: "恢复表单" })).toBeNull();
});

test("the viewer closes only once an action has worked", async () => {
  const restoreForm = vi.fn(async () => {});
  restoreForm.mockImplementationOnce(() => refuse("unreachable", "连不上服务器。"));
  const { onClose } = openViewer(work("猫"), {}, { ...idle, restoreForm });
  await press("恢复表单");
  await screen.findByText("连不上服务器。");
  expect(onClose).not.toHaveBeenCalled();
  await press("恢复表单");
  await waitFor(() => expect(onClose).toHaveBeenCalledOnce());
});

test("with Code closed, sending offers to save instead", async () => {
  const { host } = openViewer(work("猫"), {}, idle, { ...allOpen, code: false });
  await press("发送到 Code 项目");
  const dialog = within(await screen.findByRole("dialog", { name: "发送到 Code 项目" }));
  await dialog.findByText(/管理员已关闭 Makelore Code/);
  dialog.getByRole("button", { name: "保存到电脑" });
  await waitFor(() => expect(host.listening("projects.list")).toEqual([]));
});
