// Class lists that several components share, so that they cannot drift apart.

/** The box around anything that holds a value. */
export const controlStyle =
  "rounded-lg border border-line-strong bg-canvas shadow-control outline-none transition-[border-color,box-shadow] hover:border-ink-faint focus-visible:border-brand focus-visible:ring-3 focus-visible:ring-brand/12 disabled:bg-surface disabled:text-ink-muted aria-invalid:border-danger aria-invalid:ring-danger/12";

/** A list that floats beside its trigger. */
export const popupStyle =
  "max-h-[min(24rem,var(--available-height))] max-w-(--available-width) overflow-y-auto overscroll-contain rounded-xl border bg-canvas p-1 shadow-popup outline-none transition-opacity duration-100 data-ending-style:opacity-0 data-starting-style:opacity-0";

/** A row of such a list. */
export const optionStyle =
  "flex min-h-8 cursor-default select-none items-center gap-2 rounded-lg px-2 py-1.5 text-sm outline-none data-disabled:opacity-50 data-highlighted:bg-hover";

export const backdropStyle =
  "fixed inset-0 bg-ink/25 transition-opacity duration-150 data-ending-style:opacity-0 data-starting-style:opacity-0";

export const dialogStyle =
  "fixed inset-0 m-auto flex h-fit max-h-[calc(100dvh-3rem)] w-[calc(100vw-3rem)] flex-col rounded-2xl bg-canvas shadow-dialog outline-none transition-opacity duration-150 data-ending-style:opacity-0 data-starting-style:opacity-0";
