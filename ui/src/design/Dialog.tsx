import { Dialog as Base } from "@base-ui/react/dialog";
import { clsx } from "clsx";
import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useMemo, useState } from "react";
import { IconButton } from "./Button";
import { keyboardScroll } from "./keyboardScroll";
import { backdropStyle, dialogStyle } from "./styles";

type BodyProps = {
  /** Buttons, with the main action last. They stay in view while the body scrolls. */
  footer?: ReactNode;
  /** Makes the body and footer a form, which Enter or a `type="submit"` button submits. */
  onSubmit?: () => void;
  children: ReactNode;
};

/** What goes inside a `DialogFrame`. */
export function DialogBody({ footer, onSubmit, children }: BodyProps): ReactNode {
  const layout = "flex min-h-0 flex-auto flex-col";
  const content = (
    <>
      <div
        ref={keyboardScroll}
        className="min-h-0 flex-auto overflow-y-auto -outline-offset-2 px-6 pt-1 pb-6"
      >
        {children}
      </div>
      {footer && (
        <div className="flex shrink-0 items-center justify-end gap-2 border-t px-6 py-3.5">
          {footer}
        </div>
      )}
    </>
  );
  if (!onSubmit) return <div className={layout}>{content}</div>;
  return (
    <form
      noValidate
      className={layout}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles through portals, and this dialog may be inside another one's form.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {content}
    </form>
  );
}

type FrameProps = {
  open: boolean;
  /** Without it the dialog cannot be dismissed: its own buttons are the only ways out. */
  onOpenChange?: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  /** Runs once the closing animation is over: the moment to reset what is shown. */
  onClosed?: () => void;
  /** Takes the focus afterwards, if what opened the dialog is gone by then. */
  fallbackFocus?: RefObject<HTMLElement | null>;
  children: ReactNode;
};

/** A stray click beside a form must not throw away what was typed. */
type HoldsForm = { holdsForm: boolean };

function Frame({
  open,
  onOpenChange,
  title,
  description,
  onClosed,
  fallbackFocus,
  holdsForm,
  className,
  children,
}: FrameProps & HoldsForm & { className: string }): ReactNode {
  // Read while rendering: an `autoFocus` field takes the focus before Base UI notes who had it.
  const focused = useMemo(() => (open ? document.activeElement : null), [open]);
  const [opener, setOpener] = useState(focused);
  if (focused && focused !== opener) setOpener(focused);
  return (
    <Base.Root
      open={open}
      onOpenChange={(next) => onOpenChange?.(next)}
      onOpenChangeComplete={(isOpen) => !isOpen && onClosed?.()}
      disablePointerDismissal={holdsForm}
    >
      <Base.Portal>
        <Base.Backdrop forceRender className={backdropStyle} />
        <Base.Popup
          className={className}
          finalFocus={() =>
            opener instanceof HTMLElement && opener.isConnected
              ? opener
              : (fallbackFocus?.current ?? true)
          }
        >
          <div className="shrink-0 pt-5 pr-14 pb-3.5 pl-6">
            <Base.Title className="font-semibold text-lg">{title}</Base.Title>
            {description && (
              <Base.Description className="mt-1 text-ink-muted text-sm">
                {description}
              </Base.Description>
            )}
          </div>
          {children}
          {/* Last in the order, so that focus starts in the content. */}
          {onOpenChange && (
            <Base.Close
              render={<IconButton icon={X} label="关闭" className="absolute top-4 right-4" />}
            />
          )}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

const widths = {
  sm: "max-w-md",
  md: "max-w-xl",
  lg: "max-w-3xl",
  full: "min-h-[calc(100dvh-3rem)] max-w-400",
};

type Sized = { size?: keyof typeof widths };

/** A `Dialog` for several steps, each of which brings its own `DialogBody`. */
export function DialogFrame({ size = "sm", ...frame }: FrameProps & HoldsForm & Sized): ReactNode {
  return <Frame {...frame} className={clsx(dialogStyle, widths[size])} />;
}

type PanelProps = FrameProps & BodyProps;

function withBody({ footer, onSubmit, children, ...frame }: PanelProps): FrameProps & HoldsForm {
  return {
    ...frame,
    holdsForm: onSubmit !== undefined,
    children: (
      <DialogBody footer={footer} onSubmit={onSubmit}>
        {children}
      </DialogBody>
    ),
  };
}

export type DialogProps = PanelProps & Sized;

/** A modal in the centre of the window. */
export function Dialog({ size, ...panel }: DialogProps): ReactNode {
  return <DialogFrame size={size} {...withBody(panel)} />;
}

type BareProps = Omit<FrameProps, "description" | "fallbackFocus"> & {
  /** Takes nearly the whole window, instead of a place near the top. */
  full?: boolean;
  onKeyDown?: (event: KeyboardEvent<HTMLElement>) => void;
};

/** A modal that is all content, such as a search or a picture. `title` only names it. */
export function BareDialog({
  open,
  onOpenChange,
  onClosed,
  title,
  full,
  onKeyDown,
  children,
}: BareProps): ReactNode {
  return (
    <Base.Root
      open={open}
      onOpenChange={(next) => onOpenChange?.(next)}
      onOpenChangeComplete={(isOpen) => !isOpen && onClosed?.()}
    >
      <Base.Portal>
        <Base.Backdrop forceRender className={backdropStyle} />
        <Base.Popup
          aria-label={title}
          onKeyDown={onKeyDown}
          className={clsx(
            dialogStyle,
            "overflow-hidden",
            full ? "min-h-[calc(100dvh-3rem)]" : "mt-[12dvh] max-w-2xl",
          )}
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

/** A modal along the right edge, for longer content. */
export function Drawer(panel: PanelProps): ReactNode {
  return (
    <Frame
      {...withBody(panel)}
      className="fixed inset-y-0 right-0 flex w-lg max-w-[calc(100vw-3rem)] flex-col bg-canvas shadow-dialog outline-none transition-transform duration-200 ease-out data-ending-style:translate-x-full data-starting-style:translate-x-full"
    />
  );
}
