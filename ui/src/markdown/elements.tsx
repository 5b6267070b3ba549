import type { ComponentProps, ReactNode } from "react";
import type { ExtraProps } from "streamdown/core";
import { keyboardScroll } from "../design";

/** The language tag and the text of a `pre` element. */
export function fenceOf(node: ExtraProps["node"]): { tag: string; code: string } {
  const inner = node?.children[0];
  if (inner?.type !== "element") return { tag: "", code: "" };
  const text = inner.children[0];
  return {
    tag: /language-([^\s,]+)/.exec(String(inner.properties.className))?.[1] ?? "",
    code: text?.type === "text" ? text.value : "",
  };
}

function Table({ children }: ComponentProps<"table">): ReactNode {
  return (
    <div ref={keyboardScroll} className="overflow-x-auto -outline-offset-2 rounded-xl border">
      <table>{children}</table>
    </div>
  );
}

/** The box of a task list's item. */
function TaskBox({ checked = false }: ComponentProps<"input">): ReactNode {
  return (
    <input type="checkbox" disabled checked={checked} aria-label={checked ? "已完成" : "未完成"} />
  );
}

const PLAIN =
  "p h1 h2 h3 h4 h5 h6 ul ol li hr strong blockquote thead tbody tr th td sup sub section code";

/** Replaces Streamdown's styled elements: `markdown.css` does the styling. */
export const plainElements = {
  ...Object.fromEntries(PLAIN.split(" ").map((tag) => [tag, tag])),
  table: Table,
  input: TaskBox,
};
