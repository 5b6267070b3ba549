import "../../../markdown/markdown.css";
import { type ReactNode, useMemo } from "react";
import remarkMath from "remark-math";
// Unlike the package's main entry, this one has no HTML parser: raw HTML stays text.
import { defaultRemarkPlugins, Streamdown, type StreamdownProps } from "streamdown/core";
import { chinese, closeBold } from "../../../markdown/chinese";
import { splitForParsing } from "../../../markdown/fold";
import { LongText } from "../../../markdown/LongText";
import { SourceOnError } from "../../../markdown/SourceOnError";
import { elements } from "./elements";
import { Reply } from "./Link";
import { normaliseMaths } from "./maths";
import { bracketPageLinks, fullPagePaths, linkPages } from "./pages";

const options = {
  plugins: { cjk: chinese },
  components: elements,
  // The defaults filter links and images, which `elements` does more strictly.
  rehypePlugins: [linkPages],
  remarkPlugins: [
    ...Object.values(defaultRemarkPlugins),
    [remarkMath, { singleDollarTextMath: false }],
  ],
  remarkRehypeOptions: { footnoteLabel: "注释" },
  remend: {
    linkMode: "text-only",
    htmlTags: false,
    katex: false,
    bold: false,
    handlers: [{ name: "closeBold", handle: closeBold }],
  },
} satisfies StreamdownProps;

type MarkdownProps = { projectId: string; text: string; streaming: boolean };

/** A model's words, which are untrusted and can be of any length. */
export function Markdown({ projectId, text, streaming }: MarkdownProps): ReactNode {
  const { head, rest } = splitForParsing(text);
  const source = bracketPageLinks(normaliseMaths(head));
  // As one string, so that links redraw only when the list changes.
  const pages = fullPagePaths(source).join("\n");
  const reply = useMemo(() => ({ projectId, pages: pages.split("\n") }), [projectId, pages]);
  return (
    <SourceOnError text={text}>
      <Reply value={reply}>
        <Streamdown
          {...options}
          className="markdown"
          isAnimating={streaming}
          parseIncompleteMarkdown={streaming}
        >
          {/* Trailing asterisks would show until the next character says what they are. */}
          {streaming ? source.replace(/\*{1,3}$/, "") : source}
        </Streamdown>
      </Reply>
      {rest && <LongText text={rest} initial={300} className="mt-3" />}
    </SourceOnError>
  );
}
