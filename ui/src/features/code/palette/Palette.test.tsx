import { fireEvent, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { SearchHit } from "../../../host";
import type { FakeHost } from "../../../test-host";
import { composer, startCode } from "../test-app";

async function openPalette(hits: SearchHit[] = []): Promise<[HTMLElement, FakeHost]> {
  const host = startCode({}, { "conversations.search": () => hits });
  await composer();
  await userEvent.keyboard("{Control>}k{/Control}");
  return [await screen.findByRole("combobox", { name: "搜索" }), host];
}

const options = () => screen.getAllByRole("option").map(({ textContent }) => textContent?.trim());

test.each([
  ["设置", "项目设置"],
  ["ｍａｒｋ", "导出为 Markdown 当前对话"],
  ["小码　对话", "新建对话 小码"],
])("%s finds the command %s", async (query, command) => {
  const [input] = await openPalette();
  await userEvent.type(input, query);
  expect(options()).toEqual([command]);
});

test("an input method's letters, Enter and Esc are its own", async () => {
  const [input, host] = await openPalette();
  const all = options();
  fireEvent.input(input, { target: { value: "she'zhi" }, isComposing: true });
  expect(options()).toEqual(all);
  for (const key of ["Enter", "Escape"]) {
    fireEvent.compositionEnd(input, { target: { value: "设置" } });
    fireEvent.keyDown(input, { key, keyCode: 229 });
  }
  await waitFor(() => expect(host.calls("conversations.search")).toEqual([{ query: "设置" }]));
  expect([options(), location.hash]).toEqual([["项目设置"], "#/projects/p/conversations/c"]);

  await userEvent.type(input, "{Enter}");
  await waitFor(() => expect(location.hash).toBe("#/projects/p/settings"));
});

test("a match stays in sight after a long lead", async () => {
  const place = { projectId: "p", projectName: "作业", conversationId: "c", title: "贪吃蛇" };
  const snippet = { before: "长".repeat(60), matched: "食物", after: "。" };
  const [input] = await openPalette([
    { ...place, ...snippet, archived: false, at: 1, turnId: "t" },
  ]);
  await userEvent.type(input, "食物");
  const mark = await screen.findByRole("mark");
  expect(mark.parentElement?.textContent).toBe(`…${"长".repeat(20)}食物。`);
});
