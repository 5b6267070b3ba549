import { clsx } from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const tones = {
  info: { icon: Info, box: "bg-brand-soft", accent: "text-brand" },
  success: { icon: CircleCheck, box: "bg-success-soft", accent: "text-success" },
  warning: { icon: TriangleAlert, box: "bg-warning-soft", accent: "text-warning" },
  danger: { icon: CircleAlert, box: "bg-danger-soft", accent: "text-danger" },
};

type NoticeProps = {
  tone?: keyof typeof tones;
  /** The next step, usually a small `Button`. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
};

/** A message that stays in place, beside what it is about. */
export function Notice({ tone = "info", action, className, children }: NoticeProps): ReactNode {
  const { icon: Icon, box, accent } = tones[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex items-start gap-2.5 rounded-lg p-3 text-left text-sm", box, className)}
    >
      <Icon className={clsx("mt-0.5 size-4", accent)} />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {action && <div className="-my-1 flex shrink-0 gap-2">{action}</div>}
    </div>
  );
}
