import { Field } from "@base-ui/react/field";
import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { useCompositionGuard } from "./composition";
import { controlStyle } from "./styles";

export type TextAreaProps = Omit<ComponentProps<"textarea">, "value" | "rows" | "onSubmit"> & {
  value: string;
  onValueChange?: (value: string) => void;
  /** When given, Enter runs it and Shift+Enter starts a new line. */
  onSubmit?: () => void;
  minRows?: number;
  maxRows?: number;
  /** No border or padding, for use inside a box that has its own. */
  bare?: boolean;
};

/** The app's one multi-line text field. It grows with its text; `className` styles its outer box. */
export function TextArea({
  value,
  onValueChange,
  onSubmit,
  onKeyDown,
  minRows = 2,
  maxRows = 10,
  bare = false,
  className,
  ...props
}: TextAreaProps): ReactNode {
  const guard = useCompositionGuard();
  const box = bare ? "" : "border px-3 py-2";
  return (
    <div className={clsx("min-w-0", className)}>
      <div className="relative">
        {/* WebKit lacks `field-sizing`, so an invisible copy of the text sets the height. */}
        <div aria-hidden className={clsx("invisible", box)}>
          <div
            data-text={`${value} `}
            className="wrap-break-word overflow-hidden whitespace-pre-wrap before:content-[attr(data-text)]"
            style={{ minHeight: `${minRows}lh`, maxHeight: `${maxRows}lh` }}
          />
        </div>
        <Field.Control
          value={value}
          onValueChange={(next) => onValueChange?.(next)}
          render={
            <textarea
              spellCheck={false}
              {...props}
              {...guard}
              onKeyDown={(event) => {
                onKeyDown?.(event);
                if (!onSubmit || event.key !== "Enter") return;
                if (event.shiftKey || event.defaultPrevented) return;
                event.preventDefault();
                onSubmit();
              }}
            />
          }
          className={clsx(
            "absolute inset-0 size-full resize-none outline-none placeholder:text-ink-faint",
            box,
            !bare && controlStyle,
          )}
        />
      </div>
    </div>
  );
}
