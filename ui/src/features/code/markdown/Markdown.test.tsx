import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { createTokenizer, type TokenReply } from "../../../markdown/tokenizer";
import { fakeHost } from "../../../test-host";
import { Markdown } from "./Markdown";

/** jsdom has no workers. */
class InlineWorker {
  onmessage?: (event: { data: TokenReply }) => void;
  postMessage = createTokenizer((reply) => this.onmessage?.({ data: structuredClone(reply) }));
}

function show(text: string): HTMLElement {
  return render(<Markdown projectId="p" text={text} streaming={false} />).container;
}

test.each([
  ["**注意：**正文", "注意："],
  ["含**「重点」**内容", "「重点」"],
  ["**一**、**two** and **三（3）**号", "一"],
])("%s shows no asterisk at any point of the stream", (source, bold) => {
  const { container, rerender } = render(<Markdown projectId="p" text="" streaming />);
  for (let length = 1; length <= source.length; length++) {
    const text = source.slice(0, length);
    rerender(<Markdown projectId="p" text={text} streaming />);
    expect(container.textContent).toBe(text.replaceAll("*", "").trimEnd());
  }
  rerender(<Markdown projectId="p" text={source} streaming={false} />);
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
  const { container } = render(<Markdown projectId="p" text={"```\n幂**(2"} streaming />);
  expect(container.querySelector("code")?.textContent).toBe("幂**(2\n");
});

test("only web addresses and pages become links, and no picture is loaded", () => {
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
  const { container, rerender } = render(<Markdown projectId="p" text="" streaming />);
  async function check(code: string, word: string, colour: string): Promise<void> {
    rerender(<Markdown projectId="p" text={`\`\`\`py\n${code}\n\`\`\``} streaming />);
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

/** Each link as `text -> the address that it opens`. */
function links(source: string): string[] {
  return [...show(source).querySelectorAll("a")].map(
    (link) => `${link.textContent} -> ${link.title}`,
  );
}

test.each([
  ["[玩](game/index.html#top)", ["玩 -> game/index.html"]],
  ["[玩](/home/张 三/项目(1)/游戏.html)", ["玩 -> /home/张 三/项目(1)/游戏.html"]],
  ["[玩](file:///home/a%20b/a.html)", ["玩 -> file:///home/a%20b/a.html"]],
  ["[玩](C:\\作业\\a.html)", ["玩 -> C:/作业/a.html"]],
  ["打开 `100%.html`", ["100%.html -> 100%.html"]],
  ["请打开index.html看看", ["index.html -> index.html"]],
  ["在 作品/贪吃蛇.html。", ["作品/贪吃蛇.html -> 作品/贪吃蛇.html"]],
  [
    "写到了 `/home/张 三/web/a.html`，[看看](./web/a.html)",
    ["/home/张 三/web/a.html -> /home/张 三/web/a.html", "看看 -> /home/张 三/web/a.html"],
  ],
  ["/srv/data.html 和 a.html", ["/srv/data.html -> /srv/data.html", "a.html -> a.html"]],
  ["https://example.com/a.html", ["https://example.com/a.html -> https://example.com/a.html"]],
  ["[甲](a.js) 和 [乙](b.html)", ["乙 -> b.html"]],
  ["`open a.html`、`*.html`、a.html.bak、.html 文件、[远](//example.com/a.html)", []],
  ["```\nindex.html\n```", []],
])("the links of %s", (source, expected) => {
  expect(links(source)).toEqual(expected);
});

test("a page opens through the host, and its menu shows it in its folder", async () => {
  const host = fakeHost({ "files.openPage": () => null, "files.reveal": () => null });
  show("打开 `index.html`");
  fireEvent.click(screen.getByRole("link"));
  fireEvent.contextMenu(screen.getByRole("link"));
  fireEvent.click(await screen.findByRole("menuitem", { name: "在文件夹中显示" }));
  const file = { projectId: "p", path: "index.html" };
  expect([host.calls("files.openPage"), host.calls("files.reveal")]).toEqual([[file], [file]]);
});

test("formulas are typeset, and one that is not TeX shows its source", async () => {
  const container = show("面积 $S=\\pi r^2$，$\\nosuch$\n\n\\[ a^2 \\]");
  await waitFor(() => expect(container.querySelectorAll(".katex")).toHaveLength(2), {
    timeout: 30_000,
  });
  expect(container.querySelectorAll(".katex-display")).toHaveLength(1);
  screen.getByText("\\nosuch");
}, 30_000);
