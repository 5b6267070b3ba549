import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { keyboardScroll } from "../../../design";
import type { Answer, Request } from "../../../host";

export type RequestProps<Kind extends Request["kind"]> = {
  request: Request & { kind: Kind };
  onAnswer: (answer: Answer) => void;
};

type RequestCardProps = {
  label: string;
  icon: LucideIcon;
  title: string;
  warning?: string | null;
  /** The last row, with the main action at its end. */
  footer: ReactNode;
  children?: ReactNode;
};

export function RequestCard(props: RequestCardProps): ReactNode {
  const { label, icon: Icon, title, warning, footer, children } = props;
  return (
    <section
      aria-label={label}
      // The next request can appear under the second half of a double click.
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      className="flex animate-appear flex-col gap-2.5 overflow-y-auto rounded-2xl border border-brand-pale bg-canvas p-3.5 shadow-raised"
    >
      <div
        ref={keyboardScroll}
        role="alert"
        className="flex max-h-32 shrink-0 items-start gap-2 overflow-y-auto -outline-offset-2"
      >
        <Icon className="mt-0.75 text-spark" />
        <div className="min-w-0">
          <h2 className="wrap-anywhere whitespace-pre-line font-medium">{title}</h2>
          {warning && <p className="text-sm text-warning">{warning}</p>}
        </div>
      </div>
      {children}
      <div className="flex items-center justify-end gap-2">{footer}</div>
    </section>
  );
}
