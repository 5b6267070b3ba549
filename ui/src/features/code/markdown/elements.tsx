import { Image } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Components, ExtraProps } from "streamdown/core";
import { CodeBlock } from "./CodeBlock";
import { Formula } from "./Formula";
import { Link } from "./Link";

/** Never loaded: fetching an address that a model wrote could leak what it has read. */
function Picture({ src, alt }: ComponentProps<"img">): ReactNode {
  return (
    <Link href={src}>
      <Image className="mr-1 inline align-[-0.2em]" />
      {alt || "图片"}
    </Link>
  );
}

function Fence({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children[0];
  const tag = /language-([^\s,]+)/.exec(String(code.properties.className))?.[1] ?? "";
  const source = text?.type === "text" ? text.value : "";
  if (tag === "math") return <Formula tex={source} display />;
  return <CodeBlock key={tag} tag={tag} code={source} />;
}

function InlineCode({ className, children }: ComponentProps<"code">): ReactNode {
  if (className?.includes("math-inline")) return <Formula tex={String(children)} display={false} />;
  return <code>{children}</code>;
}

function Table({ children }: ComponentProps<"table">): ReactNode {
  return (
    <div className="overflow-x-auto rounded-xl border">
      <table>{children}</table>
    </div>
  );
}

const PLAIN =
  "p h1 h2 h3 h4 h5 h6 ul ol li hr strong blockquote thead tbody tr th td sup sub section";

/** Replaces all of Streamdown's styled elements: `markdown.css` does the styling. */
export const elements = {
  ...Object.fromEntries(PLAIN.split(" ").map((tag) => [tag, tag])),
  a: Link,
  code: InlineCode,
  img: Picture,
  pre: Fence,
  table: Table,
} as Components;
