import { Component, type ReactNode } from "react";
import { LongText } from "./LongText";

type FallbackProps = { text: string; children: ReactNode };

/** Shows the source if parsing throws, so that one text cannot take the whole page down. */
export class SourceOnError extends Component<FallbackProps, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <LongText text={this.props.text} /> : this.props.children;
  }
}
