import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button, revealDirections } from "../../../design";
import { RequestCard, type RequestProps } from "./RequestCard";

/** Asks for what no permission mode can grant, so it offers no 始终允许. */
export function Confirmation({ request, onAnswer }: RequestProps<"confirmation">): ReactNode {
  const { title, facts, warning, accept } = request;
  const footer = (
    <>
      <Button size="sm" onClick={() => onAnswer({ type: "deny" })}>
        拒绝
      </Button>
      <Button size="sm" variant="primary" onClick={() => onAnswer({ type: "allow" })}>
        {accept}
      </Button>
    </>
  );
  return (
    <RequestCard
      label="等待确认"
      icon={ShieldAlert}
      title={title}
      warning={warning}
      footer={footer}
    >
      <dl
        tabIndex={0}
        className="grid max-h-60 min-h-9 grid-cols-[fit-content(30%)_1fr] gap-x-5 gap-y-1 overflow-y-auto rounded-lg border bg-surface px-3 py-2 text-sm -outline-offset-2 empty:hidden"
      >
        {facts.map(({ label, values }) => (
          <div key={label} className="wrap-anywhere contents">
            <dt className="text-ink-muted">{label}</dt>
            <dd className="whitespace-pre-line">{revealDirections(values.join("\n"))}</dd>
          </div>
        ))}
      </dl>
    </RequestCard>
  );
}
