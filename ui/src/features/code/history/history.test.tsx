import { fireEvent, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { refuse } from "../../../test-host";
import { composer, press, startCode, summary } from "../test-app";

const at = { projectId: "p", conversationId: "c" };

async function beginRenaming(): Promise<HTMLInputElement> {
  await composer();
  await userEvent.dblClick(screen.getByRole("link", { name: "贪吃蛇" }));
  await userEvent.keyboard("俄罗斯方块");
  return screen.getByLabelText("对话名称");
}

test.each([
  ["Enter", [{ ...at, title: "俄罗斯方块" }]],
  ["Escape", []],
])("%s ends renaming, unless it ends a composition", async (key, renames) => {
  const host = startCode({}, { "conversations.rename": () => null });
  const input = await beginRenaming();
  fireEvent.compositionEnd(input);
  fireEvent.keyDown(input, { key, keyCode: 229 });
  await userEvent.keyboard("{End}");
  expect([input.isConnected, host.calls("conversations.rename")]).toEqual([true, []]);

  await userEvent.keyboard(`{${key}}`);
  await waitFor(() =>
    expect(document.activeElement).toBe(screen.getByRole("link", { name: "贪吃蛇" })),
  );
  expect(host.calls("conversations.rename")).toEqual(renames);
});

test("a refused name stays in the field", async () => {
  const host = startCode({}, { "conversations.rename": () => refuse("storage", "磁盘满了") });
  const input = await beginRenaming();
  await userEvent.keyboard("{Enter}");
  expect(host.calls("conversations.rename")).toHaveLength(1);
  expect([input.isConnected, input.value]).toEqual([true, "俄罗斯方块"]);
});

test("the closed archive shows that one of its conversations is asking", async () => {
  const asking = { ...summary, id: "d", archived: true, activity: "asking" } as const;
  startCode({ conversations: [summary, asking] });
  expect((await screen.findByRole("button", { name: /已归档/ })).textContent).toContain("待确认");
});

test("a conversation is being viewed only while it is on screen in a focused window", async () => {
  const hasFocus = vi.spyOn(document, "hasFocus").mockReturnValue(true);
  const host = startCode();
  const viewing = (expected: unknown) =>
    waitFor(() => expect(host.calls("conversations.setViewing").at(-1)).toEqual(expected));
  await viewing(at);
  hasFocus.mockReturnValue(false);
  fireEvent.blur(window);
  await viewing(null);
  hasFocus.mockReturnValue(true);
  fireEvent.focus(window);
  await viewing(at);
  await press("项目设置", "link");
  await viewing(null);
});
