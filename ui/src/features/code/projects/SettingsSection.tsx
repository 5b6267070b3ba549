import type { ReactNode } from "react";

type SettingsSectionProps = {
  title: string;
  description: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
};

export function SettingsSection({
  title,
  description,
  action,
  children,
}: SettingsSectionProps): ReactNode {
  return (
    <section className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-4">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          <p className="wrap-anywhere text-ink-muted text-sm">{description}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
