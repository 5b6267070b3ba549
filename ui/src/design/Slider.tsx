import { type ReactNode, useEffect, useEffectEvent, useId, useRef } from "react";

type SliderProps = {
  label: string;
  value: number;
  /** The value in words, shown beside the label. */
  text: string;
  min: number;
  max: number;
  step: number;
  hint?: string;
  onValueChange: (value: number) => void;
  /** Runs when a drag ends, and after each key. */
  onCommit?: (value: number) => void;
};

/** Picks a number from a range. It has its own label, so it needs no `Field`. */
export function Slider({
  label,
  text,
  hint,
  onValueChange,
  onCommit,
  ...range
}: SliderProps): ReactNode {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const commit = useEffectEvent((value: number) => onCommit?.(value));
  // React's `onChange` is the browser's `input`, which fires all through a drag.
  useEffect(() => {
    const element = input.current;
    if (!element) return undefined;
    const listener = () => commit(element.valueAsNumber);
    element.addEventListener("change", listener);
    return () => element.removeEventListener("change", listener);
  }, []);

  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-baseline justify-between gap-3 text-sm">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <span className="text-ink-soft tabular-nums">{text}</span>
      </div>
      <input
        {...range}
        ref={input}
        id={id}
        type="range"
        aria-valuetext={text}
        aria-describedby={hint && `${id}-hint`}
        onChange={({ target }) => onValueChange(target.valueAsNumber)}
        className="h-5 w-full rounded-full accent-brand"
      />
      {hint && (
        <p id={`${id}-hint`} className="text-ink-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
