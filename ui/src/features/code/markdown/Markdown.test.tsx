import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { fakeHost } from "../../../test-host";
import { Markdown } from "./Markdown";
import { createTokenizer, type TokenReply } from "./tokenizer";

/** jsdom has no workers. */
class InlineWorker {
  onmessage?: (event: { data: TokenReply }) => void;
  postMessage = createTokenizer((reply) => this.onmessage?.({ data: structuredClone(reply) }));
}

function show(text: string): HTMLElement {
  return render(<Markdown text={text} streaming={false} />).container;
}

test.each([
  ["**注意：**正文", "注意："],
  ["含**「重点」**内容", "「重点」"],
  ["**一**、**two** and **三（3）**号", "一"],
])("%s shows no asterisk at any point of the stream", (source, bold) => {
  const { container, rerender } = render(<Markdown text="" streaming />);
  for (let length = 1; length <= source.length; length++) {
    const text = source.slice(0, length);
    rerender(<Markdown text={text} streaming />);
    expect(container.textContent).toBe(text.replaceAll("*", "").trimEnd());
  }
  rerender(<Markdown text={source} streaming={false} />);
  expect(container.querySelector("strong")?.textContent).toBe(bold);
});

test.each([
  "<script>alert(1)</script>",
  '前<img src="x" onerror="alert(1)">后',
  "用 <canvas> 画图",
  "3~5 天或 7~9 天",
  "2*3 等于 6",
])("%s stays text", (source) => {
  const container = show(source);
  expect(container.textContent).toBe(source);
  expect(container.querySelector("script, img, canvas, del, em")).toBeNull();
});

test("unfinished code is not mistaken for unfinished bold", () => {
  const { container } = render(<Markdown text={"```\n幂**(2"} streaming />);
  expect(container.querySelector("code")?.textContent).toBe("幂**(2\n");
});

test("only web addresses become links, and no picture is loaded", () => {
  const container = show(
    "[甲](javascript:alert(1)) [乙](file:///etc/hosts) [丙](#/login) ![丁](https://example.com/a.png)",
  );
  expect(container.textContent).toBe("甲 乙 丙 丁");
  expect(container.querySelector("img")).toBeNull();
  expect(screen.getAllByRole("link").map((link) => link.textContent)).toEqual(["丁"]);
});

test("a link opens through the host, without the punctuation after it", () => {
  const host = fakeHost({ "app.openUrl": () => null });
  show("见 https://example.com/a。然后继续");
  const followed = fireEvent.click(screen.getByRole("link"));
  expect([followed, host.calls("app.openUrl")]).toEqual([
    false,
    [{ url: "https://example.com/a" }],
  ]);
});

test("code is coloured to its last line, as it grows and when it is replaced", {
  timeout: 30_000,
}, async () => {
  vi.stubGlobal("Worker", InlineWorker);
  const { container, rerender } = render(<Markdown text="" streaming />);
  async function check(code: string, word: string, colour: string): Promise<void> {
    rerender(<Markdown text={`\`\`\`py\n${code}\n\`\`\``} streaming />);
    await waitFor(() => expect(screen.getByText(word).style.color).toContain(colour), {
      timeout: 30_000,
    });
    expect(container.querySelector("code")?.textContent).toBe(`${code}\n`);
  }
  const opening = `x = """\n${"说明\n\n".repeat(30)}pass`;
  await check(opening, "pass", "string");
  await check(`${opening}\n"""\nreturn`, "return", "keyword");
  await check("# 注释", "# 注释", "comment");
});

test("a runaway table row is folded and the text before it still renders", () => {
  const container = show(`# 标题\n\n| a |\n|${"-".repeat(500_000)}|`);
  expect(screen.getByRole("heading").textContent).toBe("标题");
  expect(container.textContent.length).toBeLessThan(500);
  fireEvent.click(screen.getByRole("button", { name: "再展开一些" }));
  expect(container.textContent.length).toBeGreaterThan(20_000);
});
