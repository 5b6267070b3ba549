import "./markdown.css";
import { Component, type ReactNode } from "react";
// Unlike the package's main entry, this one has no HTML parser: raw HTML stays text.
import { Streamdown, type StreamdownProps } from "streamdown/core";
import { chinese, closeBold } from "./chinese";
import { elements } from "./elements";
import { splitForParsing } from "./fold";
import { LongText } from "./LongText";

const options = {
  plugins: { cjk: chinese },
  components: elements,
  // The defaults filter links and images, which `elements` does more strictly.
  rehypePlugins: [],
  remarkRehypeOptions: { footnoteLabel: "注释" },
  remend: {
    linkMode: "text-only",
    htmlTags: false,
    katex: false,
    bold: false,
    handlers: [{ name: "closeBold", handle: closeBold }],
  },
} satisfies StreamdownProps;

type FallbackProps = { text: string; children: ReactNode };

/** Shows the source if parsing throws, so that one reply cannot take the whole page down. */
class SourceOnError extends Component<FallbackProps, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <LongText text={this.props.text} /> : this.props.children;
  }
}

/** A model's words, which are untrusted and can be of any length. */
export function Markdown({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const { head, rest } = splitForParsing(text);
  return (
    <SourceOnError text={text}>
      <Streamdown
        {...options}
        className="markdown"
        isAnimating={streaming}
        parseIncompleteMarkdown={streaming}
      >
        {/* Trailing asterisks would show until the next character says what they are. */}
        {streaming ? head.replace(/\*{1,3}$/, "") : head}
      </Streamdown>
      {rest && <LongText text={rest} initial={300} className="mt-3" />}
    </SourceOnError>
  );
}
