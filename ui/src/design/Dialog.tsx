import { Dialog as Base } from "@base-ui/react/dialog";
import { clsx } from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button";
import { backdropStyle, dialogStyle } from "./styles";

type PanelProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  /** Buttons, with the main action last. They stay in view while the body scrolls. */
  footer?: ReactNode;
  /** Makes the body and footer a form, which Enter or a `type="submit"` button submits. */
  onSubmit?: () => void;
  /** Runs once the closing animation is over: the moment to reset what is shown. */
  onClosed?: () => void;
  children: ReactNode;
};

function Panel({
  open,
  onOpenChange,
  title,
  description,
  footer,
  onSubmit,
  onClosed,
  className,
  children,
}: PanelProps & { className: string }): ReactNode {
  const layout = "flex min-h-0 flex-auto flex-col";
  const content = (
    <>
      <div className="min-h-0 flex-auto overflow-y-auto px-6 pt-1 pb-6">{children}</div>
      {footer && (
        <div className="flex shrink-0 items-center justify-end gap-2 border-t px-6 py-3.5">
          {footer}
        </div>
      )}
    </>
  );
  return (
    <Base.Root
      open={open}
      onOpenChange={(next) => onOpenChange(next)}
      onOpenChangeComplete={(isOpen) => !isOpen && onClosed?.()}
      // A stray click beside a form must not throw away what was typed.
      disablePointerDismissal={onSubmit !== undefined}
    >
      <Base.Portal>
        <Base.Backdrop forceRender className={backdropStyle} />
        <Base.Popup className={className}>
          <div className="shrink-0 pt-5 pr-14 pb-3.5 pl-6">
            <Base.Title className="font-semibold text-lg">{title}</Base.Title>
            {description && (
              <Base.Description className="mt-1 text-ink-muted text-sm">
                {description}
              </Base.Description>
            )}
          </div>
          {onSubmit ? (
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
          ) : (
            <div className={layout}>{content}</div>
          )}
          {/* Last in the order, so that focus starts in the content. */}
          <Base.Close
            render={<IconButton icon={X} label="关闭" className="absolute top-4 right-4" />}
          />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

const widths = { sm: "max-w-md", md: "max-w-xl", lg: "max-w-3xl" };

export type DialogProps = PanelProps & { size?: keyof typeof widths };

/** A modal in the centre of the window. */
export function Dialog({ size = "sm", ...props }: DialogProps): ReactNode {
  return <Panel {...props} className={clsx(dialogStyle, widths[size])} />;
}

/** A modal along the right edge, for longer content. */
export function Drawer(props: PanelProps): ReactNode {
  return (
    <Panel
      {...props}
      className="fixed inset-y-0 right-0 flex w-lg max-w-[calc(100vw-3rem)] flex-col bg-canvas shadow-dialog outline-none transition-transform duration-200 ease-out data-ending-style:translate-x-full data-starting-style:translate-x-full"
    />
  );
}
