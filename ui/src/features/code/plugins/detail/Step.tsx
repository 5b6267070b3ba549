import { clsx } from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorNotice } from "../../../../design";
import type { HostError } from "../../../../host";
import { type Act, actNames } from "../standing";

type StepProps = {
  act: Act;
  /** The first act that is missing. */
  missing: Act | null;
  done: boolean;
  note: string;
  control?: ReactNode;
  error?: HostError | null;
  children?: ReactNode;
};

/** One of the four acts. */
export function Step({ act, missing, done, note, control, error, children }: StepProps): ReactNode {
  const isNext = act === missing;
  return (
    <li
      aria-label={actNames[act]}
      aria-current={isNext ? "step" : undefined}
      className={clsx("flex gap-3 p-3", isNext && "bg-surface")}
    >
      <span
        className={clsx(
          "mt-px grid size-5 shrink-0 select-none place-items-center rounded-full font-medium text-xs",
          done && "bg-success-soft text-success",
          !done && (isNext ? "bg-brand text-canvas" : "bg-hover text-ink-muted"),
        )}
      >
        {done ? (
          <Check role="img" aria-label="已完成" className="size-3 stroke-3" />
        ) : (
          Object.keys(actNames).indexOf(act) + 1
        )}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex items-center gap-4">
          <div className="min-w-0 flex-1">
            <h3 className="font-medium">{actNames[act]}</h3>
            <p className="wrap-anywhere text-ink-muted text-sm">{note}</p>
          </div>
          {control}
        </div>
        {children}
        {error && <ErrorNotice error={error} />}
      </div>
    </li>
  );
}
