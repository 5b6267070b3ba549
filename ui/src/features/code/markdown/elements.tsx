import { Image } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import type { Components, ExtraProps } from "streamdown/core";
import { toast } from "../../../design";
import { call } from "../../../host";
import { CodeBlock } from "./CodeBlock";

/** Web addresses open in the user's browser. Any other address is left as its text. */
function WebLink({ href, children }: ComponentProps<"a">): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    // The right button also counts as an auxiliary click.
    if (event.button !== 2) call("app.openUrl", { url: href }).catch(toast.error);
  };
  return (
    <a href={href} title={href} draggable={false} className="link" onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}

/** Never loaded: fetching an address that a model wrote could leak what it has read. */
function Picture({ src, alt }: ComponentProps<"img">): ReactNode {
  return (
    <WebLink href={src}>
      <Image className="mr-1 inline align-[-0.2em]" />
      {alt || "图片"}
    </WebLink>
  );
}

function Fence({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children[0];
  const tag = /language-([^\s,]+)/.exec(String(code.properties.className))?.[1] ?? "";
  return <CodeBlock key={tag} tag={tag} code={text?.type === "text" ? text.value : ""} />;
}

function Table({ children }: ComponentProps<"table">): ReactNode {
  return (
    <div className="overflow-x-auto rounded-xl border">
      <table>{children}</table>
    </div>
  );
}

const PLAIN =
  "p h1 h2 h3 h4 h5 h6 ul ol li hr strong blockquote code thead tbody tr th td sup sub section";

/** Replaces all of Streamdown's styled elements: `markdown.css` does the styling. */
export const elements = {
  ...Object.fromEntries(PLAIN.split(" ").map((tag) => [tag, tag])),
  a: WebLink,
  img: Picture,
  pre: Fence,
  table: Table,
} as Components;
