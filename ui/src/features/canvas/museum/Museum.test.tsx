import { act, fireEvent, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, onTestFinished, test, vi } from "vitest";
import type { MuseumPage } from "../../../host";
import { fakeHost, refuse } from "../../../test-host";
import { view } from "../works/test-view";
import { Museum } from ".";

function pageOf(title: string, next: string | null = null): MuseumPage {
  const words = { excerpt: "……", scene: "", style: "", subject: "", author: "小明" };
  const card = { id: title, title, medium: "image", hasPicture: false, ...words } as const;
  return { items: [card], next, total: 2, scenes: [], styles: [], subjects: [] };
}

test("what an input method is still spelling is not searched for", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pause = () => act(() => vi.advanceTimersByTimeAsync(1000));
  const host = fakeHost({ "museum.search": () => pageOf("橘猫") });
  view(<Museum onUse={vi.fn()} />);
  const box = screen.getByRole("searchbox");

  fireEvent.compositionStart(box);
  fireEvent.input(box, { target: { value: "mao" } });
  await pause();
  fireEvent.input(box, { target: { value: "猫" } });
  fireEvent.compositionEnd(box);
  await pause();
  expect(host.calls("museum.search").map(({ query }) => query)).toEqual(["", "猫"]);
});

test("a page that fails keeps those before it, and can be asked for again", async () => {
  const second = vi.fn(async () => pageOf("白兔"));
  second.mockImplementationOnce(() => refuse("unreachable", "连不上服务器。"));
  fakeHost({ "museum.search": ({ cursor }) => (cursor ? second() : pageOf("橘猫", "more")) });
  const { scroll } = view(<Museum onUse={vi.fn()} />);
  await screen.findByRole("button", { name: "橘猫" });
  await vi.waitFor(() => {
    scroll(() => true);
    screen.getByText("连不上服务器。");
  }, 15_000);
  await userEvent.click(screen.getByRole("button", { name: "重试" }));
  await screen.findByRole("button", { name: "白兔" });
  expect(screen.getAllByRole("listitem")).toHaveLength(2);
});

test("a source that is an address opens outside", async () => {
  const source = "https://museum.test/cat";
  const page = pageOf("橘猫");
  const rest = { prompt: "一只橘猫", source, licence: "CC0", pictureRights: "" };
  const host = fakeHost({
    "museum.search": () => page,
    "museum.exhibit": () => ({ ...(page.items[0] as MuseumPage["items"][0]), ...rest }),
    "app.openUrl": () => null,
  });
  view(<Museum onUse={vi.fn()} />);
  await userEvent.click(await screen.findByRole("button", { name: "橘猫" }));
  await userEvent.click(await screen.findByRole("button", { name: source }));
  expect(host.calls("app.openUrl")).toEqual([{ url: source }]);
});
