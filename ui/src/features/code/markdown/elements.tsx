import { Image } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Components, ExtraProps } from "streamdown/core";
import { CodeBlock } from "../../../markdown/CodeBlock";
import { fenceOf, plainElements } from "../../../markdown/elements";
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
  const { tag, code } = fenceOf(node);
  if (tag === "math") return <Formula tex={code} display />;
  return <CodeBlock key={tag} tag={tag} code={code} />;
}

function InlineCode({ className, children }: ComponentProps<"code">): ReactNode {
  if (className?.includes("math-inline")) return <Formula tex={String(children)} display={false} />;
  return <code>{children}</code>;
}

export const elements = {
  ...plainElements,
  a: Link,
  code: InlineCode,
  img: Picture,
  pre: Fence,
} as Components;
