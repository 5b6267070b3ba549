import { expect, test } from "vitest";
import { normaliseMaths } from "./maths";

test.each([
  ["设$x$为 $2x+1$。", "设$$x$$为 $$2x+1$$。"],
  ["\\(a\\) 与 \\[b^2\\] 与 $$c$$", "$$a$$ 与 $$b^2$$ 与 $$c$$"],
  ["$\\text{速度}=v$", "$$\\text{速度}=v$$"],
  ["$$a$$", "$$\na\n$$"],
  ["- 项\n  \\[\n  a \\\\[2pt]\n  - b\n  \\]", "- 项\n  $$\n  a \\\\[2pt]\n  - b\n  $$"],
  ["$$\\begin{cases}\nx\n\\end{cases}$$\n完", "$$\n\\begin{cases}\nx\n\\end{cases}\n$$\n完"],
  ["$5 买 $x$ 个", "$5 买 $$x$$ 个"],
  ["`$a$` 和 $b$\n```\n$c$\n```\n$d$", "`$a$` 和 $$b$$\n```\n$c$\n```\n$$d$$"],
])("%j is maths", (source, expected) => {
  expect(normaliseMaths(source)).toBe(expected);
});

test.each([
  "$5 and $10",
  "从$5涨到$10，或者$5-$10",
  "5$ 和 10$",
  "用$符号，再用$结尾",
  "$HOME/$USER",
  "\\$a\\$ 见 \\[1\\]",
  "```sh\necho $a$",
])("%j is not", (source) => {
  expect(normaliseMaths(source)).toBe(source);
});
