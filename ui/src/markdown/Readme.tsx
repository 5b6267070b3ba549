// A project's README, for the app and the console alike: nothing here may use the host.

import "./markdown.css";
import "./readme.css";
import { type ComponentProps, createContext, type MouseEvent, type ReactNode, use } from "react";
import {
  type Components,
  defaultRemarkPlugins,
  type ExtraProps,
  Streamdown,
  type StreamdownProps,
} from "streamdown/core";
import { anchored } from "./anchors";
import { CodeBlock } from "./CodeBlock";
import { chinese } from "./chinese";
import { fenceOf, plainElements } from "./elements";
import { splitForParsing } from "./fold";
import { LongText } from "./LongText";
import { type Allowed, type LoadMedia, ReadmeImage } from "./ReadmeImage";
import { SourceOnError } from "./SourceOnError";

export type ReadmeProps = {
  readme: Allowed & { markdown: string };
  /** The bytes of one of `readme.media`. */
  loadMedia: LoadMedia;
  /** Opens a web address outside this page. */
  onOpenLink: (url: string) => void;
};

const Context = createContext<ReadmeProps | null>(null);

function Picture({ src = "", alt = "" }: ComponentProps<"img">): ReactNode {
  const props = use(Context);
  return props && <ReadmeImage src={src} alt={alt} allowed={props.readme} load={props.loadMedia} />;
}

/** Web addresses and places in the README are links. A file in the archive is left as its text. */
function Link({ href = "", id, children }: ComponentProps<"a">): ReactNode {
  const props = use(Context);
  const inside = href.startsWith("#");
  if (!inside && !/^https?:\/\//i.test(href)) return children;

  function onClick(event: MouseEvent): void {
    event.preventDefault();
    // The right button also counts as an auxiliary click.
    if (event.button === 2) return;
    if (!inside) {
      props?.onOpenLink(href);
      return;
    }
    const root = event.currentTarget.closest(".readme");
    const target = root && anchored(root, href);
    if (!target) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "start" });
  }
  return (
    <a
      id={id}
      // The fragment is the router's.
      href={inside ? location.hash || "#" : href}
      title={inside ? undefined : href}
      rel="noreferrer"
      draggable={false}
      className="link underline"
      onClick={onClick}
      onAuxClick={onClick}
    >
      {children}
    </a>
  );
}

function Fence({ node }: ExtraProps): ReactNode {
  const { tag, code } = fenceOf(node);
  return <CodeBlock key={tag} tag={tag} code={code} />;
}

type Node = { type: string; value?: string; children?: Node[] };

/** Raw HTML shows as text, but a comment was never meant to be read. */
function dropComments(node: Node): void {
  if (!node.children) return;
  node.children = node.children.filter(
    ({ type, value = "" }) => type !== "html" || !/^\s*<!--(?:(?!-->).)*-->\s*$/s.test(value),
  );
  node.children.forEach(dropComments);
}

/** A block of HTML is a paragraph, or its text would run into the next block's. */
function spaceHtml(root: Node): void {
  root.children &&= root.children.map((node) =>
    node.type === "html" ? { type: "paragraph", children: [node] } : node,
  );
}

const options = {
  // As one document, so that a reference finds its definition.
  mode: "static",
  parseIncompleteMarkdown: false,
  plugins: { cjk: chinese },
  components: { ...plainElements, a: Link, img: Picture, pre: Fence } as Components,
  // The defaults filter links and images, which `Link` and `Picture` do more strictly.
  rehypePlugins: [],
  remarkPlugins: [...Object.values(defaultRemarkPlugins), () => dropComments, () => spaceHtml],
  remarkRehypeOptions: { footnoteLabel: "注释", footnoteBackLabel: "回到正文" },
} satisfies StreamdownProps;

/** The server keeps 100,000 characters, each of up to two UTF-16 units. */
const LONGEST = { length: 200_000, lines: 5_000 };

export function Readme(props: ReadmeProps): ReactNode {
  const { markdown } = props.readme;
  const { head, rest } = splitForParsing(markdown, LONGEST);
  return (
    <SourceOnError text={markdown}>
      <Context value={props}>
        <Streamdown {...options} className="markdown readme">
          {head}
        </Streamdown>
      </Context>
      {rest && <LongText text={rest} initial={300} className="mt-3" />}
    </SourceOnError>
  );
}
