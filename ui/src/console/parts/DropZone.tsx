import { clsx } from "clsx";
import { type ReactNode, useState } from "react";

type DropZoneProps = {
  label: string;
  /** What was dropped can be read only until this returns. */
  onDrop: (dropped: DataTransfer) => void;
  className?: string;
  children: ReactNode;
};

export function DropZone({ label, onDrop, className, children }: DropZoneProps): ReactNode {
  const [over, setOver] = useState(false);
  return (
    <section
      aria-label={label}
      className={clsx(
        "rounded-xl border border-dashed transition-colors",
        over ? "border-brand bg-brand-soft" : "border-line-strong",
        className,
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onDrop(event.dataTransfer);
      }}
    >
      {children}
    </section>
  );
}
