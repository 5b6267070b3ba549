import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { Readme, type ReadmeProps } from "./Readme";

function show(markdown: string, listed: Partial<ReadmeProps["readme"]> = {}) {
  const onOpenLink = vi.fn();
  async function loadMedia(id: string): Promise<Blob> {
    if (id === "gone") throw new Error("not found");
    return new Blob(["<svg/>"]);
  }
  const readme = { markdown, images: [], media: [], ...listed };
  const { container } = render(<Readme {...{ readme, loadMedia, onOpenLink }} />);
  return { container, onOpenLink };
}

test.each([
  "<script>alert(1)</script>",
  '前<img src="https://example.test/a.png" onerror="alert(1)">后',
  '<iframe src="https://example.test/"></iframe>',
  "用 <canvas> 画图",
  "3~5 天或 7~9 天",
])("%s stays text", (source) => {
  const { container } = show(source, { images: ["https://example.test/a.png"] });
  expect(container.textContent).toBe(source);
  expect(container.querySelector("script, img, iframe, canvas, del")).toBeNull();
});

test("blocks of HTML stay apart", () => {
  const { container } = show("<h1>甲</h1>\n\n<div>乙</div>");
  const paragraphs = [...container.querySelectorAll("p")].map(({ textContent }) => textContent);
  expect(paragraphs).toEqual(["<h1>甲</h1>", "<div>乙</div>"]);
});

test("comments are left out, and emphasis works beside Chinese punctuation", () => {
  const { container } = show("<!-- 草稿\n\n待改 -->\n\n含**「重点」**内容<!-- 甲 -->。");
  expect(container.textContent).toBe("含「重点」内容。");
  expect(container.querySelector("strong")?.textContent).toBe("「重点」");
});

test("tables, task lists and code are drawn", () => {
  show("| 键 |\n|---|\n| 空格 |\n\n- [x] 甲\n- [ ] 乙\n\n```\nprint(1)\n```");
  screen.getByRole("cell", { name: "空格" });
  const boxes = screen.getAllByRole<HTMLInputElement>("checkbox");
  expect(boxes.map(({ checked }) => checked)).toEqual([true, false]);
  screen.getByRole("button", { name: "复制代码" });
});

test.each([
  ["![图](https://example.test/图.png)", "https://example.test/%E5%9B%BE.png"],
  ["![图](HTTPS://Example.test:443/a|b.svg)", "https://example.test/a|b.svg"],
  ["![图][1]\n\n正文\n\n[1]: https://example.test/a.png", "https://example.test/a.png"],
])("%s loads only if the server lists it", (source, address) => {
  expect(show(source).container.querySelector("img")).toBeNull();
  const image = show(source, { images: [address] }).container.querySelector("img");
  expect([image?.src, image?.getAttribute("referrerpolicy")]).toEqual([address, "no-referrer"]);
});

test("an image that fails, here or in the archive, shows its alt text", async () => {
  const { container } = show("![甲](https://example.test/a.png)![乙](b.png)![丙](%E0.png)", {
    images: ["https://example.test/a.png"],
    media: [{ source: "b.png", pictureId: "gone", mime: "image/png" }],
  });
  fireEvent.error(screen.getByRole("img"));
  await vi.waitFor(() => expect(screen.getAllByTitle("这张图片没能显示")).toHaveLength(3));
  expect([container.textContent, container.querySelector("img")]).toEqual(["甲乙丙", null]);
});

test("an SVG from the archive gets an address without an origin", async () => {
  show("![电路](<图/电 路.svg>)", {
    media: [{ source: "图/电 路.svg", pictureId: "p", mime: "image/svg+xml" }],
  });
  const image = await screen.findByRole<HTMLImageElement>("img", { name: "电路" });
  expect(image.src).toMatch(/^data:image\/svg\+xml;base64,/);
});

test("only web addresses open, and files are left as text", () => {
  const { container, onOpenLink } = show(
    "[甲](javascript:alert(1)) [乙](src/main.py) [丙](//example.test) [丁](https://example.test/a)",
  );
  expect(container.textContent).toBe("甲 乙 丙 丁");
  expect(fireEvent.click(screen.getByRole("link"))).toBe(false);
  expect(onOpenLink.mock.calls).toEqual([["https://example.test/a"]]);
});

test.each([
  ["#第-1-步开始", 0],
  ["#Try-It", 1],
  ["#try-it-1", 2],
])("%s goes to its heading and leaves the route alone", (hash, index) => {
  Element.prototype.scrollIntoView = () => {};
  show(`[去](${hash})\n\n## 第 1 步：开始\n\n## Try \`it\`!\n\n## Try it`);
  expect(fireEvent.click(screen.getByRole("link"))).toBe(false);
  expect(document.activeElement).toBe(screen.getAllByRole("heading")[index]);
});

test("a long README is drawn to its end, and a runaway line is folded", () => {
  const { container } = show(
    `${"一二三四五六七八九十".repeat(20)}\n\n`.repeat(200).concat("## 结尾\n", "-".repeat(50_000)),
  );
  screen.getByRole("heading", { name: "结尾" });
  expect(container.textContent).toContain("已折叠");
});
